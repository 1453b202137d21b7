#include "ui/panels/settings_dialog.h"

#include "ui/panels/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

namespace evoscope {

std::optional<Settings> askForSettings(QWidget* parent, const QString& verb, const QString& sentence,
                                       const Parameters& parameters, const Settings& values)
{
    QDialog dialog(parent);
    dialog.setWindowTitle(verb);
    dialog.resize(380, 480);
    QLabel* label = plainLabel(sentence);
    label->setWordWrap(true);
    auto* form = new ParameterForm;
    form->setParameters(parameters, values);
    auto* buttons = new QDialogButtonBox;
    QPushButton* confirm = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        confirm->setFocus(); // Ends an edit that is under way.
        if (form->isValid())
            dialog.accept();
    });

    auto* layout = spaced(new QVBoxLayout(&dialog), 16, 12);
    layout->addWidget(label);
    layout->addWidget(form, 1);
    layout->addWidget(buttons);
    confirm->setDefault(true);
    return dialog.exec() == QDialog::Accepted ? std::optional(form->values()) : std::nullopt;
}

}
