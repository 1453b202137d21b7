#include "ui/panels/bad_rows_dialog.h"

#include "ui/panels/dialogs.h"

#include <QPlainTextEdit>
#include <QRegularExpression>

namespace evoscope {

void offerToLeaveOut(QWidget* parent, const QString& causes, std::function<void()> onAgreed)
{
    static const QRegularExpression place(R"(^.*?:(\d+): )", QRegularExpression::MultilineOption);
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Rows That Cannot Be Read");
    dialog->resize(720, 380);
    auto* listing = new QPlainTextEdit;
    listing->setPlainText(QString(causes).replace(place, "Row \\1: "));
    listing->setReadOnly(true);
    listing->setAccessibleName("Rows");
    QVBoxLayout* column =
        columnUnder("Correct these rows in the file and open it again, or plan without them.", *dialog);
    column->addWidget(listing, 1);
    column->addWidget(DialogButtons(*dialog, "&Leave Them Out").box);
    openDialog(dialog, std::move(onAgreed));
}

}
