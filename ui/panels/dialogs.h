#pragma once

#include "ui/panels/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

// What the dialogs share.

namespace evoscope {

struct DialogButtons {
    QDialogButtonBox* box;
    QPushButton* confirm; ///< The default.
    QPushButton* cancel;

    DialogButtons(QDialog& dialog, const QString& verb)
        : box(new QDialogButtonBox(&dialog)), confirm(box->addButton(verb, QDialogButtonBox::AcceptRole)),
          cancel(box->addButton("Cancel", QDialogButtonBox::RejectRole))
    {
        confirm->setDefault(true);
        QObject::connect(box, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
        QObject::connect(box, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    }
};

/// A column that begins with a sentence.
inline QVBoxLayout* columnUnder(const QString& sentence, QDialog& dialog)
{
    QLabel* label = plainLabel(sentence);
    label->setWordWrap(true);
    auto* column = spaced(new QVBoxLayout(&dialog), 16, 12);
    column->addWidget(label);
    return column;
}

/// Returns at once. The dialog deletes itself when it closes.
inline void openDialog(QDialog* dialog, std::function<void()> onAccepted)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, std::move(onAccepted));
    dialog->open();
}

}
