#pragma once

#include "app/desktop/session.h"
#include "ui/main_window.h"

#include <future>

namespace evoscope {

class ExperimentController;
class RunNotices;

/// Joins the window to the runs: requests go to them as commands, and their events come back at the screen's rate.
class Controller : public QObject {
    Q_OBJECT

public:
    explicit Controller(DeviceRequest device = {}, const Computer& computer = {});
    ~Controller() override;

    MainWindow& window() { return m_window; }
    const DeviceRequest& device() const { return m_device; }

    const Computer& computer() const { return m_computer; }

    /// The open runs move there, and new ones start there.
    void useComputer(const Computer& computer, const std::string& device = "auto");

    /// Null while the welcome screen shows.
    Session* front() const { return m_front; }
    const std::vector<std::unique_ptr<Session>>& sessions() const { return m_sessions; }

    /// Null if it has been closed.
    Session* sessionOf(const std::shared_ptr<RunData>& run) const;

    bool isExperimentRunning() const;

    void start(const Request& request, double pace);

    /// A run file, a study or a folder of runs is shown; anything else starts evolving.
    void open(const std::string& argument, Trust trust = Trust::Withheld);

    /// A new run of the problem in front.
    void restart(const RunSpec& spec);
    void branch(i64 generation, const Settings& settings);

    /// Says something about the start of the run in front.
    void remark(const QString& text);

    void showError(const std::exception& error);

    /// Does `work` for the run in front at once or, if it holds code from a file, once the user has agreed.
    void withConsent(const std::function<void()>& work);

    /// Pauses every run, and frees its device.
    void releaseAll();
    void bringToFront(Session* session);
    void close(Session& session);

    /// Saves every run, and waits for that.
    void shutDown();

Q_SIGNALS:
    void eventsReceived();
    void started(const evoscope::Request& request);
    void failed(bool isBadInput, const QString& text);

private:
    /// It begins once its trunk has completed the file that it starts from.
    struct WaitingBranch {
        std::shared_ptr<RunData> trunk;
        std::shared_ptr<RunData> run;
        command::Branch command;
    };

    void connectWindow();
    Session& addSession(const QString& name, double pace, std::optional<Computer> computer = {});
    void evolveDraft(const std::any& draft);
    void listRuns();
    void receiveEvents();
    void receiveFrom(Session& session);
    void beginBranches();

    MainWindow m_window;
    DeviceRequest m_device;
    Computer m_computer;
    Computer m_lastRemote;
    QTimer m_eventTimer;
    std::vector<std::unique_ptr<Session>> m_sessions;
    Session* m_front = nullptr;
    const Session* m_formerFront = nullptr; ///< Only compared, to go back to.
    std::vector<WaitingBranch> m_branches;
    std::map<QString, int> m_namesUsed;
    std::unique_ptr<RunNotices> m_notices;
    std::unique_ptr<ExperimentController> m_sweeps;
    std::unique_ptr<ExperimentController> m_studies;
    std::future<void> m_deviceSearch;
};

}
