#include "ui/panels/computer_dialog.h"

#include "ui/panels/dialogs.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace evoscope {

std::optional<ComputerChoice> askForComputer(QWidget* parent, const ComputerChoice& earlier)
{
    QDialog dialog(parent);
    dialog.setWindowTitle("Another Computer");
    dialog.setMinimumWidth(520);
    auto* way = new QComboBox;
    way->addItems({"By ssh, to the host", "By the command"});
    way->setAccessibleName("How to reach it");
    auto* text = new QLineEdit(earlier.host + earlier.command);
    text->setAccessibleName("Host or command");
    const auto suggest = [&] {
        text->setPlaceholderText(way->currentIndex() == 0 ? "user@gpu-box" : "srun --gres=gpu:1");
    };
    way->setCurrentIndex(earlier.command.isEmpty() ? 0 : 1);
    suggest();
    QObject::connect(way, &QComboBox::currentIndexChanged, suggest);

    QVBoxLayout* column = columnUnder(
        "Runs will evolve there, and be shown and saved here. That computer needs the same version of Evoscope on its "
        "PATH. With ssh, log in by a key, or ssh will ask for your password each time that it connects.",
        dialog);
    auto* row = spaced(new QFormLayout);
    row->addRow(way, text);
    column->addLayout(row);
    const DialogButtons buttons(dialog, "Use It");
    column->addWidget(buttons.box);
    const auto check = [&] { buttons.confirm->setEnabled(!text->text().trimmed().isEmpty()); };
    check();
    QObject::connect(text, &QLineEdit::textChanged, check);
    text->setFocus();
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    return way->currentIndex() == 0 ? ComputerChoice{text->text().trimmed()}
                                    : ComputerChoice{{}, text->text().trimmed()};
}

}
