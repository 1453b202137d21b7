#include "app/desktop/task_editing.h"

#include "app/desktop/documents.h"
#include "app/families/code/embedded_files.h"

#include <QDesktopServices>
#include <QFile>
#include <QFileSystemWatcher>
#include <QUrl>

namespace evoscope {
namespace {

void startFromTemplate(Controller& controller)
{
    const Path path = askForOutput(&controller.window(), "New Task", "my-task", {"Evoscope task (*.cuh)"});
    if (path.empty())
        return;
    try {
        writeFile(path, embeddedFiles().at("resources/tasks/template.cuh"));
    } catch (const std::exception& error) {
        controller.showError(error);
        return;
    }
    controller.open(path);
    const QString name = QString::fromStdString(path);
    controller.window().banner().present({"Edit " + name + ". Whenever you save it, you can restart here.", false,
                                          "Open in editor",
                                          [name] { QDesktopServices::openUrl(QUrl::fromLocalFile(name)); }});
}

std::string contentOrNothing(const Path& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

/// Watches the folder too, because many editors save by replacing the file.
class TaskWatcher : public QFileSystemWatcher {
public:
    explicit TaskWatcher(Controller& controller) : QFileSystemWatcher(&controller), m_controller(controller)
    {
        connect(&controller, &Controller::started, this, &TaskWatcher::watch);
        connect(this, &QFileSystemWatcher::fileChanged, this, &TaskWatcher::offerRestart);
        connect(this, &QFileSystemWatcher::directoryChanged, this, &TaskWatcher::offerRestart);
    }

private:
    struct Watched {
        Request request;
        std::string content;
    };

    void watch(const Request& request)
    {
        const Path path = absolute(Path(request.input));
        if (std::error_code ignored; extensionOf(path) != ".cuh" || !exists(path, ignored))
            return;
        m_tasks[path] = {request, contentOrNothing(path)};
        m_tasks[path].request.output.clear();
        addPaths({QString::fromStdString(path), QString::fromStdString(path.parent_path())});
    }

    void offerRestart()
    {
        for (auto& [path, task] : m_tasks) {
            const std::string content = contentOrNothing(path);
            if (content.empty())
                continue;
            addPath(QString::fromStdString(path));
            if (std::exchange(task.content, content) != content)
                m_controller.window().banner().present(
                    {QString::fromStdString(path.filename()) + " has changed.", false, "Restart with it",
                     [this, request = task.request] { m_controller.start(request, 0); }});
        }
    }

    Controller& m_controller;
    std::map<Path, Watched> m_tasks;
};

}

void connectTaskEditing(Controller& controller)
{
    new TaskWatcher(controller);
    QObject::connect(controller.window().commands().newTask, &QAction::triggered, &controller,
                     [&controller] { startFromTemplate(controller); });
}

}
