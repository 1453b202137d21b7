#include "app/desktop/experiment_controller.h"

#include "app/desktop/documents.h"
#include "app/desktop/exports.h"
#include "app/desktop/picture_files.h"
#include "app/families/data_formats.h"
#include "ui/labels.h"
#include "ui/panels/consent_dialog.h"
#include "ui/window_words.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <QStatusBar>
#include <csignal>
#include <sys/prctl.h>

namespace evoscope {
namespace {

QString freeNameFor(QString stem, Experiment kind)
{
    stem.replace(QRegularExpression(R"([^\w-]+)"), "-");
    for (int number = 1;; ++number) {
        QString name = QDir::home().filePath(
            stem + QString(kind == Experiment::Sweep ? "-sweep-%1" : "-study-%1.evo").arg(number));
        if (!QFileInfo::exists(name))
            return name;
    }
}

}

ExperimentController::ExperimentController(Controller& controller, Workspace& workspace, Experiment kind)
    : m_controller(controller), m_workspace(workspace), m_kind(kind)
{
    m_refreshTimer.setSingleShot(true);
    m_refreshTimer.setInterval(300);
    connect(&m_refreshTimer, &QTimer::timeout, this, &ExperimentController::refresh);
    for (const auto changed : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
        connect(&m_watcher, changed, this, [this] {
            if (!m_refreshTimer.isActive())
                m_refreshTimer.start();
        });
    }
    m_command.setStandardOutputFile(QProcess::nullDevice());
    m_command.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGINT); });
    connect(&m_command, &QProcess::readyReadStandardError, this,
            [this] { m_errors = (m_errors + m_command.readAllStandardError()).right(4000); });
    connect(&m_command, &QProcess::finished, this,
            [this](int status, QProcess::ExitStatus how) { commandEnded(how == QProcess::NormalExit ? status : 1); });

    connect(&workspace, &Workspace::newRequested, this, &ExperimentController::askToStart);
    connect(&workspace, &Workspace::stopRequested, &m_command, &QProcess::terminate);
    connect(&workspace, &Workspace::resumeRequested, this, &ExperimentController::resume);
    connect(&workspace, &Workspace::exportRequested, this, &ExperimentController::exportFile);
    connect(&workspace, &Workspace::openRequested, this, [this] {
        if (const QString chosen = askWhatToOpen(); !chosen.isEmpty())
            m_controller.open(chosen.toStdString());
    });
}

void ExperimentController::shutDown()
{
    m_command.disconnect(this);
    m_command.terminate();
    if (isRunning())
        m_command.waitForFinished(5000);
    m_reading = {};
}

bool ExperimentController::warnIfBusy() const
{
    if (isRunning())
        m_controller.window().banner().present({"Stop the one that is running first. It can go on later.", true});
    return isRunning();
}

void ExperimentController::open(const Path& path)
{
    m_controller.window().showWorkspace(m_workspace);
    if (absolute(path) != m_path && warnIfBusy())
        return;
    if (absolute(path) != m_path)
        m_workspace.plots().fit();
    m_path = absolute(path);
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.empty())
        m_watcher.removePaths(watched);
    m_watcher.addPath(QString::fromStdString(m_path.parent_path()));
    refresh();
}

void ExperimentController::refresh()
{
    if (m_isReading) {
        m_refreshTimer.start();
        return;
    }
    if (std::error_code ignored; !exists(m_path, ignored)) {
        showStatus("Starting", false);
        return;
    }
    m_watcher.addPath(QString::fromStdString(m_path));
    m_isReading = true;
    m_reading = std::async(std::launch::async, [this, path = m_path] {
        std::function<void()> show;
        try {
            show = read(path);
        } catch (const std::exception& error) {
            show = [this, text = QString::fromStdString(messageOf(error))] {
                m_controller.window().banner().present({text, true});
            };
        }
        QMetaObject::invokeMethod(this, [this, path, show] {
            m_isReading = false;
            if (path == m_path)
                show();
        });
    });
}

void ExperimentController::showStatus(const QString& status, bool isComplete)
{
    using Activity = Workspace::Activity;
    const Path named = m_path.has_filename() ? m_path : m_path.parent_path();
    std::error_code ignored;
    m_workspace.setStatus(isRunning() || exists(m_path, ignored) ? QString::fromStdString(named.filename()) : QString(),
                          status + (isRunning() ? ", running" : ""),
                          isRunning()  ? Activity::Stoppable
                          : isComplete ? Activity::AtRest
                                       : Activity::Resumable);
    m_controller.window().refresh();
}

void ExperimentController::askToStart()
{
    MainWindow& window = m_controller.window();
    const Session* front = m_controller.front();
    if (warnIfBusy())
        return;
    if (!front || !front->setup || front->status.path.empty()) {
        window.banner().present({"Under Watch, first start or open a run of the problem."});
        return;
    }
    window.sidePanel().form().commit();
    m_controller.withConsent([this, &window, front] {
        QStringList problem{QString::fromStdString(front->status.path), "--algorithm",
                            front->data->algorithm.name.c_str(),        "--device",
                            m_controller.device().name.c_str(),         "--trust"};
        for (const Parameter& parameter : front->data->parameters) { // Another algorithm has other defaults.
            if (const std::string& value = front->data->settings.at(parameter.key);
                value != parameter.initial || parameter.key == "seed" || parameter.group == "Problem")
                problem << "--set" << QString::fromStdString(parameter.key + "=" + value);
        }
        if (m_controller.computer().isRemote())
            window.banner().present({"Sweeps and studies run on this computer."});
        askForExperiment(&window, m_kind, *front->data,
                         freeNameFor(QString::fromStdString(front->setup->spec.input->stem()), m_kind),
                         [this, problem](const ExperimentPlan& plan) { begin(plan, problem); });
    });
}

void ExperimentController::begin(const ExperimentPlan& plan, const QStringList& problem)
{
    m_controller.releaseAll();
    m_workspace.plots().fit();
    m_path = absolute(Path(plan.output.toStdString()));
    start(QStringList{m_kind == Experiment::Sweep ? "sweep" : "tune"} + problem + plan.options +
          QStringList{"-o", QString::fromStdString(m_path)});
}

void ExperimentController::resumeAfterConsent(const std::string& code)
{
    const QStringList command{"resume", QString::fromStdString(m_path), "--device", m_controller.device().name.c_str()};
    if (code.empty())
        start(command);
    else
        askForConsent(&m_workspace, code, [this, command] { start(command + QStringList("--trust")); });
}

void ExperimentController::start(const QStringList& arguments)
{
    m_errors.clear();
    m_controller.window().banner().hide();
    m_command.start(QCoreApplication::applicationDirPath() + "/evoscope", arguments);
    open(m_path);
}

void ExperimentController::commandEnded(int status)
{
    constexpr int interrupted = 130;
    if (status != 0 && status != interrupted) {
        const QString last = QString::fromUtf8(m_errors).section("evoscope: ", -1).trimmed();
        m_controller.window().banner().present(
            {last.isEmpty() ? "It ended unexpectedly." : inWindowWords(shortened(last, 600)), true});
    }
    refresh();
}

void ExperimentController::exportFile()
{
    MainWindow& window = m_controller.window();
    qsizetype chosen = 0;
    const Path output =
        askForOutput(&window, "Export", QString::fromStdString(m_path.stem()),
                     QStringList{"PNG image (*.png)", "SVG drawing (*.svg)", "PDF (*.pdf)"} + dataFilters(), &chosen);
    if (output.empty())
        return;
    try {
        const std::string extension = extensionOf(output);
        Figure figure{.view = "experiment",
                      .size = {1100, 640},
                      .scale = extension == ".png" ? 2.0 : 1.0,
                      .theme = window.scene().theme};
        figure.paint = [this](Canvas& canvas) { m_workspace.paint(canvas); };
        const bool isData = dataFilters().join(' ').contains(QString::fromStdString("*" + extension + ")"));
        if (!isData && (!isPicturePath(output) || isAnimationPath(output)))
            throw InputError(output, 0, "choose one of the listed kinds of file.");
        writeExport(m_controller, output,
                    isData ? dataFor(extension, chosen - 3) : renderPicture(extension, {}, figure));
    } catch (const std::exception& error) {
        m_controller.showError(error);
    }
}

}
