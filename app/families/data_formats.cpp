#include "app/families/data_formats.h"

#include "app/families/family_io.h"
#include "app/io/csv_writer.h"
#include "app/runs/history_columns.h"

#include <set>

namespace evoscope {
namespace {

const std::set<std::string> pictureExtensions{".gif", ".mp4", ".pdf", ".png", ".svg", ".webm"};

std::string historyCsv(const ExportSource& source)
{
    return historyHeader(source.setup.algorithm().columns, false) + historyLines(source.history);
}

std::string populationCsv(const ExportSource& source)
{
    const Problem& problem = source.setup.problem;
    return gridCsv(findGrid(problem, "population")
                       .value_or(ViewGrid())
                       .make({problem, source.setup.algorithm(), source.snapshot}));
}

std::string populationJson(const ExportSource& source)
{
    const Snapshot& snapshot = source.snapshot;
    const Problem& problem = source.setup.problem;
    std::vector<std::string> lines; // Large networks would not fit into memory as one tree.
    for (const Member& member : snapshot.members) {
        const int place = int(lines.size());
        lines.push_back(
            toText(Json{{"member", place + 1},
                        {"rank", member.rank < 0 ? Json() : Json(member.rank + 1)},
                        {"score", numberOf(member.score)},
                        {"species", member.group < 0 ? Json() : Json(member.group + 1)},
                        {"map", {member.x, member.y}},
                        {"genome", ioOf(problem).genomeOf(problem, withChampion(snapshot, place, problem))}}));
    }
    return fmt::format("{{\"generation\":{},\"members\":[\n{}\n]}}\n", snapshot.generation, joined(lines, ",\n"));
}

std::string settingsToml(const ExportSource& source)
{
    const Settings stop{{"generations", std::to_string(std::max<std::size_t>(source.history.size(), 1))},
                        {"target", "none"}};
    return writeToml(source.setup, nameToFind(*source.setup.spec.input, source.file), stop);
}

}

std::vector<DataFormat> dataFormats(const Problem& problem)
{
    std::vector<DataFormat> all = ioOf(problem).exports;
    std::erase_if(all, [&](const DataFormat& format) { return format.suits && !format.suits(problem); });
    all.insert(all.end(), {{".csv", "History", historyCsv, false},
                           {".toml", "Settings", settingsToml, false},
                           {.extension = ".csv",
                            .title = "Population",
                            .write = populationCsv,
                            .isChampion = false,
                            .view = "population"},
                           {.extension = ".json",
                            .title = "Population with genomes",
                            .write = populationJson,
                            .isChampion = false,
                            .view = "population"}});
    return all;
}

DataFormat chooseDataFormat(const Path& path, const Problem& problem, bool wantsChampion)
{
    std::optional<DataFormat> chosen;
    std::set<std::string> possible = pictureExtensions;
    for (const DataFormat& format : dataFormats(problem)) {
        if (!format.view.empty())
            continue;
        possible.insert(format.extension);
        if (format.extension == extensionOf(path) && (!chosen || format.isChampion == wantsChampion))
            chosen = format;
    }
    if (chosen)
        return *chosen;

    const std::vector<DataFormat>& own = ioOf(problem).exports;
    const auto unsuitable = std::ranges::find(own, extensionOf(path), &DataFormat::extension);
    throw InputError(path, 0,
                     (unsuitable == own.end() ? "for " : "that format needs " + unsuitable->needs + ". For ") +
                         problem.name + ", the name must end in one of " +
                         joined({possible.begin(), possible.end()}, " ") + ".");
}

bool isAnimationPath(const Path& path)
{
    const std::string extension = extensionOf(path);
    return extension == ".gif" || extension == ".mp4" || extension == ".webm";
}

bool isPicturePath(const Path& path)
{
    return pictureExtensions.contains(extensionOf(path));
}

}
