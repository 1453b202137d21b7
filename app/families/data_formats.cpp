#include "app/families/data_formats.h"

#include "app/families/family_io.h"
#include "app/runs/history_columns.h"

#include <set>

namespace evoscope {
namespace {

const std::set<std::string> pictureExtensions{".gif", ".pdf", ".png", ".svg"};

std::string historyCsv(const ExportSource& source)
{
    return historyHeader(source.setup.algorithm().columns, false) + historyLines(source.history);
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
    all.insert(all.end(), {{".csv", "History", historyCsv, false}, {".toml", "Settings", settingsToml, false}});
    return all;
}

DataFormat chooseDataFormat(const Path& path, const Problem& problem, bool wantsChampion)
{
    std::optional<DataFormat> chosen;
    std::set<std::string> possible = pictureExtensions;
    for (const DataFormat& format : dataFormats(problem)) {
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

bool isPicturePath(const Path& path)
{
    return pictureExtensions.contains(extensionOf(path));
}

}
