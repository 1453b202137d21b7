#pragma once

#include "app/desktop/controller.h"
#include "ui/panels/experiment_dialog.h"
#include "ui/panels/workspace.h"

#include <QFileSystemWatcher>
#include <QProcess>

namespace evoscope {

/// Stands behind the Compare or the Tune workspace. The work is done by this program's own command, in another
/// process, and the controller follows what that writes: so one that was started in a terminal shows just the same.
class ExperimentController : public QObject {
public:
    void open(const Path& path);
    bool isRunning() const { return m_command.state() != QProcess::NotRunning; }

    /// Stops the command, and waits for it and for any reading. A derived class calls it as it is destroyed.
    void shutDown();

protected:
    ExperimentController(Controller& controller, Workspace& workspace, Experiment kind);

    /// Runs off the window's thread, one call at a time. What it returns then runs on that thread.
    virtual std::function<void()> read(const Path& path) = 0;

    virtual QString askWhatToOpen() = 0;
    virtual void resume() = 0;

    /// What is not a picture. The filters end in "(*.extension)".
    virtual QStringList dataFilters() const = 0;
    virtual std::string dataFor(const std::string& extension, qsizetype filter) const = 0;

    void start(const QStringList& arguments);

    /// Runs `evoscope resume` on what is open. The user is first shown any code that this would run.
    void resumeAfterConsent(const std::string& code);

    void refresh();
    void showStatus(const QString& status, bool isComplete);
    Controller& controller() const { return m_controller; }
    const Path& path() const { return m_path; }

private:
    bool warnIfBusy() const;
    void askToStart();
    void begin(const ExperimentPlan& plan, const QStringList& problem);
    void commandEnded(int status);
    void exportFile();

    Controller& m_controller;
    Workspace& m_workspace;
    Experiment m_kind;
    Path m_path;
    QProcess m_command;
    QByteArray m_errors;
    QFileSystemWatcher m_watcher;
    QTimer m_refreshTimer;
    std::future<void> m_reading;
    bool m_isReading = false;
};

std::unique_ptr<ExperimentController> makeSweepController(Controller& controller);
std::unique_ptr<ExperimentController> makeStudyController(Controller& controller);

}
