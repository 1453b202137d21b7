#include "app/families/tours/route_files.h"

#include "app/families/routes/itinerary_files.h"
#include "app/families/routes/map_files.h"
#include "app/families/tours/route_options.h"
#include "app/io/csv_writer.h"

#include <algorithm>
#include <numeric>

namespace evoscope {
namespace {

/// Blank for a stop that was added in editing.
std::string rowInInput(const TourProblem& problem, int stop)
{
    return problem.rowColumn ? problem.records[stop + 1][*problem.rowColumn] : std::to_string(stop + 1);
}

/// The user's own columns. If the table is itself an exported route, those that the export added are written anew.
std::vector<int> ownColumnsOf(const TourProblem& problem)
{
    if (problem.records.empty())
        return {};
    const std::vector<std::string>& header = problem.records.front();
    std::vector<int> columns(header.size());
    std::iota(columns.begin(), columns.end(), 0);
    const auto isLength = [&](int column) {
        const std::string stem = header[column].substr(0, header[column].find("_straight_"));
        return stem == "to_next" || stem == "from_start";
    };
    if (std::erase_if(columns, isLength) > 0) {
        for (const char* added : {"order", "row", "length_unit"}) // A later column of that name is the user's.
            std::erase(columns, std::ranges::find(header, added) - header.begin());
    }
    std::erase(columns, problem.rowColumn);
    return columns;
}

}

std::string writeRouteCsv(const TourProblem& problem, const std::vector<int>& route)
{
    requirePassable(problem, route);
    const bool hasOwnColumns = !problem.records.empty();
    const std::vector<int> ownColumns = ownColumnsOf(problem);
    const std::string unit = problem.isGeographic ? "_straight_" + problem.unit : "";
    const bool hasUnitColumn = !problem.isGeographic && !problem.unit.empty();
    std::vector<std::string> header{"order", "row"};
    if (hasOwnColumns) {
        for (const int column : ownColumns)
            header.push_back(csvCell(problem.records.front()[column]));
    } else {
        if (!problem.names.empty())
            header.emplace_back("name");
        if (!problem.arePlacesEstimated)
            header.insert(header.end(),
                          {problem.isGeographic ? "longitude" : "x", problem.isGeographic ? "latitude" : "y"});
    }
    header.insert(header.end(), {"to_next" + unit, "from_start" + unit});
    if (hasUnitColumn)
        header.emplace_back("length_unit");

    std::string text = csvLine(header);
    const std::vector<double> travelled = problem.runningLengths(route);
    for (int order = 0; order < problem.size(); ++order) {
        const int stop = route[order];
        std::vector<std::string> cells{std::to_string(order + 1), csvCell(rowInInput(problem, stop))};
        if (hasOwnColumns) {
            for (const int column : ownColumns)
                cells.push_back(csvCell(problem.records[stop + 1][column]));
        } else {
            const Point place = problem.isGeographic ? onMap(problem.places[stop]) : problem.places[stop];
            if (!problem.names.empty())
                cells.push_back(csvCell(problem.names[stop]));
            if (!problem.arePlacesEstimated)
                cells.insert(cells.end(), {csvCell(place.x), csvCell(place.y)});
        }
        const double leg =
            order < problem.legCount() ? problem.legLength(stop, route[(order + 1) % route.size()]) : NAN;
        cells.insert(cells.end(), {csvCell(leg), csvCell(travelled[order])});
        if (hasUnitColumn)
            cells.push_back(csvCell(problem.unit));
        text += csvLine(cells);
    }
    return markedAsUtf8(text);
}

}
