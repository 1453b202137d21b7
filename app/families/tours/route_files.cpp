#include "app/families/tours/route_files.h"

#include "app/families/routes/map_files.h"
#include "app/families/tours/route_options.h"
#include "app/io/csv_writer.h"
#include "app/io/encodings.h"
#include "app/io/table.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

/// Blank for a stop that was added in editing.
std::string rowInInput(const TourProblem& problem, int stop)
{
    return problem.rowColumn ? problem.records[stop + 1][*problem.rowColumn] : std::to_string(stop + 1);
}

/// With or without a unit, as in to_next_straight_km.
bool isLengthHeading(const std::string& heading)
{
    const std::string stem = heading.substr(0, heading.find("_straight_"));
    return stem == "to_next" || stem == "from_start";
}

/// The user's own columns. If the table is itself an exported route, those that the export added are written anew.
std::vector<int> ownColumnsOf(const TourProblem& problem)
{
    if (problem.records.empty())
        return {};
    const std::vector<std::string>& header = problem.records.front();
    std::vector<int> columns(header.size());
    std::iota(columns.begin(), columns.end(), 0);
    if (std::erase_if(columns, [&](int column) { return isLengthHeading(header[column]); }) > 0) {
        for (const char* added : {"order", "row", "length_unit"}) // A later column of that name is the user's.
            std::erase(columns, std::ranges::find(header, added) - header.begin());
    }
    std::erase(columns, problem.rowColumn);
    return columns;
}

Table tableWithHeader(const std::string& name, std::string_view text)
{
    Table table(name, text, {.header = TableOptions::Header::Yes});
    table.findHeader([](std::string_view heading) { return lowercase(heading) == "row"; });
    return table;
}

/// A spreadsheet may have rounded a number, or changed its decimal mark.
bool saysTheSame(std::string_view cell, std::string_view written)
{
    const auto number = parseReal(replaced(std::string(cell), ",", "."));
    const auto exact = parseReal(replaced(std::string(written), ",", "."));
    return number && exact ? std::abs(*number - *exact) <= 1e-6 * std::abs(*exact) : cell == written;
}

/// The numbers of rows mean other stops in another problem, which only the stops' own cells can show.
void requireSameStops(const Table& table, const TourProblem& problem, const std::vector<int>& route)
{
    const std::string text = writeRouteCsv(problem, route);
    const Table written = tableWithHeader(table.name(), decodeText(table.name(), text));
    for (int own = 2; own < written.columns(); ++own) {
        const std::string& heading = written.header()[own];
        const std::vector<int> columns = table.columnsCalled(heading);
        if (columns.empty() || isLengthHeading(heading))
            continue;
        for (int row = 0; row < written.rows(); ++row) {
            const auto agrees = [&](int column) {
                return saysTheSame(table.cell(row, column), written.cell(row, own));
            };
            if (std::ranges::none_of(columns, agrees))
                throw table.error(row, fmt::format("{} is {} here, and {} in row {} of the problem.", inQuotes(heading),
                                                   inQuotes(table.cell(row, columns.back())),
                                                   inQuotes(written.cell(row, own)), written.cell(row, 1)));
        }
    }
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

std::vector<int> readRouteCsv(const std::string& name, std::string_view text, const TourProblem& problem)
{
    const Table table = tableWithHeader(name, text);
    const std::vector<int> rowColumns = table.columnsCalled("row");
    if (rowColumns.empty())
        throw table.error(-1, "a route's table needs the column row, which says where each stop is in the problem.");
    const std::vector<int> orderColumns = table.columnsCalled("order");
    const bool isNumbered = !orderColumns.empty() && orderColumns.front() < rowColumns.front();

    std::multimap<std::string, int, std::less<>> unvisited; // Stops that were added in editing share a blank.
    for (int stop = 0; stop < problem.size(); ++stop)
        unvisited.emplace(rowInInput(problem, stop), stop);
    std::vector<int> route;
    for (int row = 0; row < table.rows(); ++row) {
        if (isNumbered && parseInteger(table.cell(row, orderColumns.front())) != row + 1)
            throw table.error(row, "the column order disagrees with the order of the rows. Sort the table by it, or "
                                   "delete it if the rows are as you want them.");
        const std::string_view cell = table.cell(row, rowColumns.front());
        if (unvisited.empty() && row + 1 == table.rows() && cell == table.cell(0, rowColumns.front()))
            break; // An itinerary lists the return to the start.
        if (unvisited.count(cell) != 1)
            throw table.error(row,
                              fmt::format("row {} appears twice, or is not one stop of the problem.", inQuotes(cell)));
        route.push_back(unvisited.extract(unvisited.find(cell)).mapped());
    }
    if (!unvisited.empty())
        throw table.error(-1, fmt::format("the route has {} of the {} stops; row {} is missing.", route.size(),
                                          problem.size(), unvisited.begin()->first));
    requireAllowed(name, problem, route);
    requireSameStops(table, problem, route);
    return route;
}

}
