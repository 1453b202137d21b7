#pragma once

#include "app/desktop/documents.h"
#include "tests/support.h"
#include "ui/networks/network_ui.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QSettings>
#include <deque>

namespace evoscope {

/// The real window, controller and workers, and the means to use them as a user would.
class WindowDriver : public QObject {
protected:
    using State = RunState;

    WindowDriver()
    {
        m_dialogWatch.callOnTimeout([this] { attendToDialog(); });
        m_dialogWatch.start(10);
    }

    /// Starts the program, or starts it again.
    void launch()
    {
        m_documents = nullptr;
        m_controller = nullptr;
        m_controller = std::make_unique<Controller>(DeviceRequest{testDevice()});
        m_documents = std::make_unique<Documents>(*m_controller);
        window().resize(1280, 720); // The screen of the tests is smaller than that.
        window().show();
        activate();
    }

    /// And forgets all that the window remembers.
    void quit()
    {
        m_documents = nullptr;
        m_controller = nullptr;
        m_answers.clear();
        QSettings("evoscope", "evoscope").clear();
    }

    MainWindow& window() const { return m_controller->window(); }
    const RunData& run() const { return *window().scene().run; }

    static bool comes(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 60'000); }

    /// It then skips the playing back of a run that ended at once.
    bool reaches(State state) const
    {
        const bool has = comes([&] { return window().scene().run && run().state == state; });
        window().playhead().endReview();
        return has;
    }

    void press(const QString& keys) const
    {
        activate();
        QTest::keySequence(&window(), keys);
    }

    static void click(const QWidget& within, const QString& text)
    {
        for (QAbstractButton* button : within.findChildren<QAbstractButton*>()) {
            if (button->isVisible() && button->text().trimmed().startsWith(text))
                return QTest::mouseClick(button, Qt::LeftButton);
        }
        QFAIL(qPrintable("There is no button " + text));
    }

    static void enter(QLineEdit* edit, const QString& text)
    {
        edit->selectAll();
        QTest::keyClicks(edit, text);
        QTest::keyClick(edit, Qt::Key_Return);
    }

    void type(const QString& key, const QString& text) const
    {
        enter(window().sidePanel().findChildren<QLineEdit*>(key).back(), text);
    }

    /// Through the command palette. False if nothing matches the words. `reply` is for a dialog that it opens.
    bool command(const QString& words, std::function<void(QWidget&)> reply = {})
    {
        press("Ctrl+K");
        const QWidget* palette = QApplication::activeModalWidget();
        if (reply)
            answer(std::move(reply));
        enter(palette->findChild<QLineEdit*>(), words);
        const bool hasChosen = palette->isHidden();
        QTest::qWait(1);
        return hasChosen;
    }

    /// Queues what to do with the next dialog that opens.
    void answer(std::function<void(QWidget&)> reply) { m_answers.push_back(std::move(reply)); }

    /// `kind` begins one of the dialog's kinds of file.
    void answerWithFile(const Path& path, const QString& kind = {})
    {
        answer([=](QWidget& dialog) {
            QTest::keyClicks(dialog.findChild<QComboBox*>("fileTypeCombo"), kind);
            auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
            name->setText(path.c_str()); // Typing it would open the list of completions.
            QTest::keyClick(name, Qt::Key_Return);
        });
    }

    static Request endless(const std::string& input, const Settings& settings = {})
    {
        return {.input = input, .settings = settings, .stop = {{"seconds", "1000"}, {"target", "none"}}};
    }

    std::unique_ptr<Controller> m_controller;

private:
    void attendToDialog()
    {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        m_ticksUnanswered = dialog ? m_ticksUnanswered + 1 : 0;
        if (dialog && !m_answers.empty()) {
            const auto reply = std::move(m_answers.front());
            m_answers.pop_front();
            reply(*dialog);
        } else if (dialog && m_ticksUnanswered > 1000) {
            dialog->reject(); // Or the test would wait for ever.
            QFAIL(qPrintable("Nothing answered " + dialog->windowTitle()));
        }
    }

    void activate() const
    {
        window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
    }

    std::unique_ptr<Documents> m_documents;
    std::deque<std::function<void(QWidget&)>> m_answers;
    QTimer m_dialogWatch;
    int m_ticksUnanswered = 0;
};

}
