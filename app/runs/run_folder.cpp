#include "app/runs/run_folder.h"

#include "app/runs/run_reader.h"
#include "app/runs/run_writer.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <atomic>

namespace evoscope {
namespace {

constexpr std::size_t runsKept = 20;
constexpr std::size_t crashesKept = 100;

std::vector<Path> newestFirst()
{
    std::vector<Path> paths;
    for (const QFileInfo& file : QDir(runFolder()).entryInfoList({"*.evo"}, QDir::Files, QDir::Time))
        paths.push_back(file.filesystemAbsoluteFilePath());
    return paths;
}

Path markOf(const Path& path)
{
    return Path(path).replace_extension(".open");
}

bool wasLeftOpen(const Path& path)
{
    try {
        return RunReader(path).manifest().stopped.empty() || exists(markOf(path));
    } catch (const std::exception&) {
        return false;
    }
}

void removeOldRuns()
{
    const std::vector<Path> paths = newestFirst();
    for (std::size_t age = runsKept; age < paths.size(); ++age) {
        if (RunWriter::isInUse(paths[age]) || (age < crashesKept && wasLeftOpen(paths[age])))
            continue;
        std::error_code ignored;
        for (const char* extension : {".evo", ".evo-journal", ".evo-wal", ".evo-shm", ".png", ".open"})
            remove(Path(paths[age]).replace_extension(extension), ignored);
    }
}

}

Path runFolder()
{
    return userFolder("XDG_DATA_HOME", ".local/share") / "evoscope" / "runs";
}

Path newKeptPath(const std::string& title)
{
    static std::atomic<int> made = 0;
    std::error_code ignored;
    create_directories(runFolder(), ignored);
    removeOldRuns();
    const QString stem = QString::fromStdString(title).left(40).replace(QRegularExpression("[^A-Za-z0-9]+"), "-");
    const QString name = QString("%1-%2-%3-%4.evo")
                             .arg(stem, QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss"))
                             .arg(QCoreApplication::applicationPid())
                             .arg(++made);
    return runFolder() / name.toStdString();
}

bool isKeptPath(const Path& path)
{
    std::error_code ignored;
    return path.empty() || equivalent(absolute(path).parent_path(), runFolder(), ignored);
}

std::shared_ptr<void> markOpen(const Path& path)
{
    if (path.empty() || !isKeptPath(path))
        return nullptr;
    QFile(markOf(path)).open(QIODevice::WriteOnly);
    return {nullptr, [mark = markOf(path)](void*) { QFile::remove(mark); }};
}

std::vector<Path> crashedRuns()
{
    std::vector<Path> paths = newestFirst();
    std::erase_if(paths, [](const Path& path) { return RunWriter::isInUse(path) || !wasLeftOpen(path); });
    return paths;
}

}
