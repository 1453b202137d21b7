#include "ui/panels/consent_dialog.h"

#include "ui/panels/dialogs.h"

#include <QFontDatabase>
#include <QPlainTextEdit>

namespace evoscope {

void askForConsent(QWidget* parent, const std::string& code, std::function<void()> onAgreed)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Run Code from a File");
    dialog->resize(760, 520);
    auto* listing = new QPlainTextEdit;
    listing->setPlainText(QString::fromStdString(code));
    listing->setReadOnly(true);
    listing->setAccessibleName("Code");
    listing->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QVBoxLayout* column = columnUnder(
        "A file asks for what is shown below. Go on only if you trust it: code can do anything that you can.", *dialog);
    column->addWidget(listing, 1);
    const DialogButtons buttons(*dialog, "&Trust and Run");
    column->addWidget(buttons.box);
    buttons.cancel->setDefault(true);
    buttons.cancel->setFocus();
    openDialog(dialog, std::move(onAgreed));
}

}
