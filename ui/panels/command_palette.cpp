#include "ui/panels/command_palette.h"

#include "ui/panels/widgets.h"

#include <QDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>

namespace evoscope {
namespace {

class CommandPalette : public QDialog {
public:
    explicit CommandPalette(QMainWindow& window) : QDialog(&window)
    {
        setWindowTitle("Commands");
        setAttribute(Qt::WA_DeleteOnClose);
        resize(460, 400);
        gather(window.menuBar()->actions(), {});
        m_query->setPlaceholderText("Type a command");
        m_query->setAccessibleName("Command");
        m_matches->setAccessibleName("Matches");
        m_matches->setFocusPolicy(Qt::NoFocus);
        auto* layout = spaced(new QVBoxLayout(this), 12);
        layout->addWidget(m_query);
        layout->addWidget(m_matches);
        connect(m_query, &QLineEdit::textChanged, this, &CommandPalette::listMatches);
        connect(m_query, &QLineEdit::returnPressed, this, &CommandPalette::choose);
        connect(m_matches, &QListWidget::itemClicked, this, &CommandPalette::choose);
        listMatches();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        const int step = int(event->key() == Qt::Key_Down) - int(event->key() == Qt::Key_Up);
        if (step != 0 && m_matches->count() > 0)
            m_matches->setCurrentRow(std::clamp(m_matches->currentRow() + step, 0, m_matches->count() - 1));
        else
            QDialog::keyPressEvent(event);
    }

private:
    struct Command {
        QString path;
        QPointer<QAction> action;
    };

    void gather(const QList<QAction*>& actions, const QString& path)
    {
        for (QAction* action : actions) {
            const QString name = QString(action->text()).replace("&&", "\n").remove('&').replace('\n', '&');
            if (!action->isEnabled() || action->isSeparator())
                continue;
            if (QMenu* menu = action->menu()) {
                Q_EMIT menu->aboutToShow(); // Some are filled only then.
                gather(menu->actions(), path + name + " › ");
            } else {
                m_commands.push_back({path + name, action});
            }
        }
    }

    void listMatches()
    {
        m_matches->clear();
        const QStringList words = m_query->text().split(' ', Qt::SkipEmptyParts);
        for (int index = 0; index < int(m_commands.size()); ++index) {
            const Command& command = m_commands[index];
            if (!command.action || !std::ranges::all_of(words, [&](const QString& word) {
                    return command.path.contains(word, Qt::CaseInsensitive);
                }))
                continue;
            const QString keys = command.action->shortcut().toString(QKeySequence::NativeText);
            (new QListWidgetItem(command.path + (keys.isEmpty() ? "" : "   (" + keys + ")"), m_matches))
                ->setData(Qt::UserRole, index);
        }
        m_matches->setCurrentRow(0);
        if (m_matches->count() == 0)
            (new QListWidgetItem("No command matches. Try fewer words.", m_matches))->setFlags(Qt::NoItemFlags);
    }

    void choose()
    {
        if (!m_matches->currentItem() || !m_matches->currentItem()->flags())
            return;
        accept();
        if (QAction* action = m_commands[m_matches->currentItem()->data(Qt::UserRole).toInt()].action)
            QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection); // It may open a dialog itself.
    }

    std::vector<Command> m_commands;
    QLineEdit* m_query = new QLineEdit;
    QListWidget* m_matches = new QListWidget;
};

}

void showCommandPalette(QMainWindow& window)
{
    (new CommandPalette(window))->open();
}

}
