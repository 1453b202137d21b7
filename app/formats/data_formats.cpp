#include "app/formats/data_formats.h"

#include "app/formats/c_header.h"
#include "app/formats/csv_writer.h"
#include "app/formats/network_files.h"
#include "app/formats/onnx_file.h"
#include "app/formats/route_files.h"
#include "app/formats/settings_file.h"
#include "app/formats/tour_file.h"

#include <set>

namespace evoscope {
namespace {

bool isAny(const Problem&)
{
    return true;
}

bool isTour(const Problem& problem)
{
    return problem.tour != nullptr;
}

bool isOnEarth(const Problem& problem)
{
    return problem.tour && problem.tour->isGeographic;
}

bool isTask(const Problem& problem)
{
    return problem.task != nullptr;
}

const Network& championOf(const ExportSource& source)
{
    if (source.snapshot.network.isEmpty())
        throw InputError("The run has no champion yet.");
    return source.snapshot.network;
}

std::string settingsOf(const ExportSource& source)
{
    const Settings stop{{"generations", std::to_string(std::max<std::size_t>(source.history.size(), 1))},
                        {"target", "none"}};
    return writeToml(source.setup, nameToFind(*source.setup.spec.input, source.file), stop);
}

}

const std::vector<DataFormat>& dataFormats()
{
    using M = const ExportSource&;
    static const std::vector<DataFormat> formats{
        {".csv", "Route as a table", true, isTour,
         [](M m) { return writeRouteCsv(*m.setup.problem.tour, m.snapshot.route); }},
        {".tour", "Route for TSPLIB", true, isTour,
         [](M m) { return writeTour(m.setup.problem.name, *m.setup.problem.tour, m.snapshot.route); }},
        {".geojson", "Route as GeoJSON", true, isOnEarth,
         [](M m) { return writeGeoJson(*m.setup.problem.tour, m.snapshot.route); }},
        {".gpx", "Route as GPX", true, isOnEarth,
         [](M m) { return writeGpx(m.setup.problem.name, *m.setup.problem.tour, m.snapshot.route); }},
        {".json", "Network as JSON", true, isTask,
         [](M m) { return writeNetworkJson(*m.setup.problem.task, championOf(m)); }},
        {".dot", "Network for Graphviz", true, isTask,
         [](M m) { return writeGraphviz(*m.setup.problem.task, championOf(m)); }},
        {".onnx", "Network as ONNX", true, isTask, [](M m) { return writeOnnx(*m.setup.problem.task, championOf(m)); }},
        {".h", "Network as a C header", true, isTask,
         [](M m) { return writeCHeader(m.setup.spec.input->stem(), *m.setup.problem.task, championOf(m)); }},
        {".csv", "History", false, isAny, [](M m) { return historyHeader(false) + historyLines(m.history); }},
        {".toml", "Settings", false, isAny, settingsOf}};
    return formats;
}

const DataFormat& chooseDataFormat(const Path& path, const Problem& problem, bool wantsChampion)
{
    const DataFormat* chosen = nullptr;
    std::set<std::string> possible{".gif", ".pdf", ".png", ".svg"};
    for (const DataFormat& format : dataFormats()) {
        if (!format.suits(problem))
            continue;
        possible.insert(format.extension);
        if (format.extension == extensionOf(path) && (!chosen || format.isChampion == wantsChampion))
            chosen = &format;
    }
    if (!chosen) {
        const bool needsEarth = problem.tour && (extensionOf(path) == ".gpx" || extensionOf(path) == ".geojson");
        throw InputError(path, 0,
                         (needsEarth ? "that format needs latitudes and longitudes. For " : "for ") + problem.name +
                             ", the name must end in one of " + joined({possible.begin(), possible.end()}, " ") + ".");
    }
    return *chosen;
}

}
