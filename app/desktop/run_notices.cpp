#include "app/desktop/run_notices.h"

#include "app/desktop/column_picker.h"
#include "ui/labels.h"
#include "ui/panels/bad_rows_dialog.h"
#include "ui/panels/consent_dialog.h"
#include "ui/window_words.h"

#include <QCoreApplication>
#include <QProcess>

namespace evoscope {

void RunNotices::expect(const std::shared_ptr<RunData>& run)
{
    m_banner.hide();
    QTimer::singleShot(700, this, [this, run] { offerToCancel(run); });
}

void RunNotices::present(const Session& session, const std::vector<UserMessage>& messages, const QString& remark)
{
    using Kind = UserMessage::Kind;
    if (m_slowToLoad.lock() == session.data && (session.setup || session.isClosed))
        m_banner.withdraw(m_loadingNotice);
    if (session.isClosed && !session.setup)
        return; // Its loading was cancelled.

    QStringList notes(remark.isEmpty() ? 0 : 1, remark);
    for (const UserMessage& message : messages) {
        const QString text = inWindowWords(QString::fromStdString(message.text));
        if (message.kind == Kind::Note) {
            Notice notice{(notes << text).join('\n')};
            if (text != QString::fromStdString(message.text)) {
                notice.remedy = "Show parameters";
                notice.onRemedy = [this] { m_controller.window().commands().allSettings->setChecked(true); };
            }
            m_banner.present(notice);
            continue;
        }
        if ((message.preview || message.untrustedCode || message.badRows) && session.request)
            askAndRetry(session, message);
        else if (message.kind == Kind::DeviceLost)
            offerToReopen(text);
        else if (message.kind == Kind::Failure && session.status.state == RunState::Failed && session.setup)
            offerToGoOn(session, text);
        else
            m_banner.present({(notes + QStringList(text)).join('\n'), true});
        Q_EMIT m_controller.failed(message.kind == Kind::BadInput, QString::fromStdString(message.text));
    }
}

void RunNotices::askAndRetry(const Session& session, const UserMessage& message)
{
    m_banner.withdraw(m_loadingNotice);
    const Request& asked = *session.request;
    const auto retry = [this, asked, pace = session.data->pace](const Settings& settings, Trust trust) {
        Request again = asked;
        again.settings = settings;
        again.trust = trust;
        m_controller.start(again, pace);
    };
    QWidget* const window = &m_controller.window();
    if (message.badRows)
        offerToLeaveOut(window, inWindowWords(QString::fromStdString(*message.badRows)),
                        [=] { retry(overridden(asked.settings, {{"bad_rows", "skip"}}), asked.trust); });
    else if (message.untrustedCode)
        askForConsent(window, *message.untrustedCode, [=] { retry(asked.settings, Trust::Given); });
    else
        pickColumns(window, inWindowWords(QString::fromStdString(message.text)), *message.preview, asked.settings,
                    [=](const Settings& settings) { retry(settings, asked.trust); });
}

void RunNotices::offerToGoOn(const Session& session, const QString& failure)
{
    const bool hasFile = !session.status.path.empty();
    const Actions& actions = m_controller.window().commands();
    const auto goOn = [this, remedy = hasFile ? actions.run : actions.restart, run = session.data] {
        if (Session* failed = m_controller.sessionOf(run); failed && run->state == RunState::Failed) {
            m_controller.bringToFront(failed);
            remedy->trigger();
        }
    };
    m_banner.present({failure + (hasFile ? "\nThe run is saved up to its last checkpoint." : ""), true,
                      hasFile ? "Go on" : "Try again", goOn});
}

void RunNotices::offerToReopen(const QString& failure)
{
    m_banner.present({failure + "\nThe runs are saved up to their last checkpoints. To use the GPU again, reopen them "
                                "in a new window. To go on here, choose the CPU as the device.",
                      true, "Reopen", [this] { reopenInNewProcess(); }});
}

void RunNotices::reopenInNewProcess()
{
    MainWindow& window = m_controller.window();
    const auto wouldBeLost = [](const auto& session) {
        return session->isUnsaved() && (session->status.path.empty() || !session->status.saveFailure.empty());
    };
    if (std::ranges::any_of(m_controller.sessions(), wouldBeLost) && window.mayClose && !window.mayClose())
        return;

    m_controller.shutDown();
    QStringList arguments{"--device", m_controller.device().name.c_str()};
    for (const auto& session : m_controller.sessions()) {
        if (!std::exchange(session->isClosed, true) && !session->status.path.empty())
            arguments << QString::fromStdString(absolute(session->status.path));
    }
    m_controller.bringToFront(nullptr);

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("EVOSCOPE_FAULT");
    QProcess successor;
    successor.setProgram(QCoreApplication::applicationDirPath() + "/evoscope");
    successor.setArguments(arguments);
    successor.setProcessEnvironment(environment);
    if (!successor.startDetached())
        m_banner.present({"Evoscope could not be started again. The runs are among the recent ones.", true});
    else if (!m_controller.isExperimentRunning()) // It would end with this window.
        window.close();
}

void RunNotices::offerToCancel(const std::shared_ptr<RunData>& run)
{
    if (!m_controller.sessionOf(run) || run->isLoaded() || !m_banner.isHidden())
        return;
    m_slowToLoad = run;
    m_loadingNotice = m_banner.present(
        {(m_controller.computer().isRemote() ? "Starting " : "Reading ") + shortened(run->name, 80) + "…", false,
         "Cancel", [this, run] {
             if (Session* session = m_controller.sessionOf(run))
                 m_controller.close(*session);
         }});
}

}
