#pragma once

#include "app/session/session.h"
#include "ui/main_window.h"

#include <future>

namespace evoscope {

class ExperimentController;

/// Joins the window to the workers: requests go to them as commands, and their mail comes back at the screen's rate.
class Controller : public QObject {
    Q_OBJECT

public:
    explicit Controller(DeviceRequest device = {});
    ~Controller() override;

    MainWindow& window() { return m_window; }
    const DeviceRequest& device() const { return m_device; }

    /// Null while the welcome screen shows.
    Session* front() const { return m_front; }
    const std::vector<std::unique_ptr<Session>>& sessions() const { return m_sessions; }

    void start(const Request& request, double pace);

    /// A run file, a study or a folder of runs is shown; anything else starts evolving.
    void open(const std::string& argument, Trust trust = Trust::Withheld);

    /// A new run of the problem in front.
    void restart(const RunSpec& spec);
    void branch(i64 generation, const Settings& settings);

    /// Says something about the start of the run in front.
    void remark(const QString& text);

    /// Does `work` for the run in front at once or, if it holds code from a file, once the user has agreed.
    void withConsent(const std::function<void()>& work);

    /// Pauses every run, and frees its device.
    void releaseAll();

    void bringToFront(Session* session);
    void close(Session& session);

    /// Saves every run, and waits for its worker.
    void shutDown();

Q_SIGNALS:
    void mailCollected();
    void started(const evoscope::Request& request);
    void failed(bool isBadInput, const QString& text);

private:
    Session& addSession(const QString& name, double pace);
    void evolveDraft(const std::shared_ptr<const TourDraft>& draft);
    void askAndRetry(const Session& session, const UserMessage& message);
    void offerToGoOn(const Session& session, const QString& failure);
    void offerToReopen(const QString& failure);
    void reopenInNewProcess();
    void offerToCancel(const std::shared_ptr<RunData>& run);
    /// Null if it has been closed.
    Session* sessionOf(const std::shared_ptr<RunData>& run) const;
    void listRuns();
    void collectMail();

    MainWindow m_window;
    DeviceRequest m_device;
    QTimer m_mailTimer;
    std::vector<std::unique_ptr<Session>> m_sessions;
    Session* m_front = nullptr;
    const Session* m_formerFront = nullptr; ///< Only compared, to go back to.
    std::map<QString, int> m_namesUsed;
    std::unique_ptr<ExperimentController> m_sweeps;
    std::unique_ptr<ExperimentController> m_studies;
    std::future<void> m_deviceSearch;
};

}
