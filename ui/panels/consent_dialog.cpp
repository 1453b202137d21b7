#include "ui/panels/consent_dialog.h"

#include "ui/panels/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>

namespace evoscope {

void askForConsent(QWidget* parent, const std::string& code, std::function<void()> onAgreed)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Run Code from a File");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(760, 520);
    QLabel* warning =
        plainLabel("This would run the code below, which can do anything that you can. Go on only if you trust it.");
    warning->setWordWrap(true);
    auto* listing = new QPlainTextEdit;
    listing->setPlainText(QString::fromStdString(code));
    listing->setReadOnly(true);
    listing->setAccessibleName("Code");
    listing->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* buttons = new QDialogButtonBox;
    buttons->addButton("&Trust and Run", QDialogButtonBox::AcceptRole);
    QPushButton* cancel = buttons->addButton("Cancel", QDialogButtonBox::RejectRole);

    auto* layout = spaced(new QVBoxLayout(dialog), 16, 12);
    layout->addWidget(warning);
    layout->addWidget(listing, 1);
    layout->addWidget(buttons);
    cancel->setDefault(true);
    cancel->setFocus();
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, std::move(onAgreed));
    dialog->open();
}

}
