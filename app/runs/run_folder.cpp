#include "app/runs/run_folder.h"

#include "app/io/pattern.h"
#include "app/runs/run_file.h"
#include "app/runs/run_link.h"
#include "app/runs/run_writer.h"

#include <atomic>
#include <fmt/chrono.h>
#include <fstream>
#include <unistd.h>

namespace evoscope {
namespace {

constexpr std::size_t runsKept = 20;
constexpr std::size_t crashesKept = 100;

std::vector<Path> newestFirst()
{
    std::error_code ignored;
    std::multimap<std::filesystem::file_time_type, Path, std::greater<>> byTime;
    for (const auto& entry : std::filesystem::directory_iterator(runFolder(), ignored)) {
        if (isRunPath(entry.path()) && entry.is_regular_file(ignored))
            byTime.emplace(entry.last_write_time(ignored), entry.path());
    }
    std::vector<Path> paths;
    for (const auto& [time, path] : byTime)
        paths.push_back(path);
    return paths;
}

Path markOf(const Path& path)
{
    return Path(path).replace_extension(".open");
}

bool wasLeftOpen(const Path& path)
{
    try {
        return RunFile(path).manifest().stopped.empty() || exists(markOf(path));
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
        forgetLink(paths[age]);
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
    static const Pattern others("[^A-Za-z0-9]+");
    return runFolder() / fmt::format("{}-{:%Y%m%d-%H%M%S}-{}-{}.evo", others.replace(title.substr(0, 40), "-"),
                                     fmt::localtime(std::time(nullptr)), getpid(), ++made);
}

Path servedPath(const std::string& id)
{
    std::error_code ignored;
    create_directories(runFolder(), ignored);
    Path path = runFolder() / ("served-" + id + ".evo");
    if (!exists(path, ignored))
        removeOldRuns();
    return path;
}

bool isKeptPath(const Path& path)
{
    std::error_code ignored;
    return path.empty() || equivalent(absolute(path).parent_path(), runFolder(), ignored);
}

void leaveOpen(const Path& path)
{
    std::ofstream(markOf(path)).close();
}

std::shared_ptr<void> markOpen(const Path& path)
{
    if (path.empty() || !isKeptPath(path))
        return nullptr;
    leaveOpen(path);
    return {nullptr, [mark = markOf(path)](void*) { std::remove(mark.c_str()); }};
}

std::vector<Path> crashedRuns()
{
    std::vector<Path> paths = newestFirst();
    std::erase_if(paths, [](const Path& path) { return RunWriter::isInUse(path) || !wasLeftOpen(path); });
    return paths;
}

}
