#include "app/families/tours/edited_spec.h"

#include "app/families/tours/route_options.h"
#include "app/families/tours/stop_columns.h"
#include "app/io/csv_writer.h"

namespace evoscope {
namespace {

/// Not by csvCell(): this table is read back, so its names must stay as they are.
std::string verbatimLine(std::vector<std::string> cells)
{
    for (std::string& cell : cells)
        cell = '"' + replaced(cell, "\"", "\"\"") + '"';
    return csvLine(cells);
}

StopColumns columnsOf(const Setup& setup)
{
    const TourProblem& problem = setup.problem.as<TourProblem>();
    if (problem.records.empty())
        return {0, 1, problem.names.empty() ? -1 : 2, problem.isGeographic};
    return {.across = problem.columns.across,
            .up = problem.columns.up,
            .name = problem.columns.name,
            .isGeographic = problem.isGeographic,
            .row = problem.rowColumn};
}

/// Unless an earlier edit has, it adds a column to `columns` for each stop's row in the original file.
std::string tableOf(const TourProblem& problem, const TourDraft& draft, StopColumns& columns)
{
    std::vector<std::string> header{problem.isGeographic ? "longitude" : "x", problem.isGeographic ? "latitude" : "y"};
    if (!problem.records.empty())
        header = problem.records.front();
    else if (columns.name >= 0)
        header.emplace_back("name");
    if (!columns.row) {
        columns.row = int(header.size());
        header.emplace_back("row");
    }

    std::string text = verbatimLine(header);
    const TourProblem& outline = draft.outline();
    for (int city = 0; city < outline.size(); ++city) {
        const auto origin = draft.originOf(city);
        std::vector<std::string> cells;
        if (origin && !problem.records.empty())
            cells = problem.records[*origin + 1];
        cells.resize(header.size());
        if (origin && !problem.rowColumn)
            cells[*columns.row] = std::to_string(*origin + 1);
        if (columns.name >= 0)
            cells[columns.name] = outline.names[city];
        cells[columns.across] = toText(outline.places[city].x);
        cells[columns.up] = toText(outline.places[city].y);
        text += verbatimLine(std::move(cells));
    }
    return text;
}

std::string editedTitle(const Input& input)
{
    return input.title() + (input.title().ends_with(" edited") ? "" : " edited");
}

}

RunSpec editedSpec(const Setup& setup, const TourDraft& draft)
{
    Settings settings = setup.spec.settingsAfter(std::numeric_limits<i64>::max());
    for (const Parameter& parameter : setup.parameters) {
        // Defaults follow the number of cities, so they are left to be chosen anew.
        const bool isKept = parameter.group != "Problem" ||
                            std::ranges::count(std::array{"goal", "path", "speed", "departure"}, parameter.key) > 0;
        if (!isKept || settings.at(parameter.key) == parameter.initial)
            settings.erase(parameter.key);
    }
    const auto numbered = [](std::optional<int> index) { return index ? "#" + std::to_string(*index + 1) : ""; };
    StopColumns columns = columnsOf(setup);
    std::string table = tableOf(setup.problem.as<TourProblem>(), draft, columns);
    settings.insert({{columns.isGeographic ? "longitude" : "x", numbered(columns.across)},
                     {columns.isGeographic ? "latitude" : "y", numbered(columns.up)},
                     {"name", columns.name < 0 ? "none" : numbered(columns.name)},
                     {"row", numbered(columns.row)},
                     {"header", "yes"},
                     {"decimal", "point"},
                     {"separator", "comma"},
                     {"start", numbered(draft.outline().start)},
                     {"end", numbered(draft.outline().end)},
                     {"warm_start", stopListOf(draft.route())}});
    return {std::make_shared<Input>(editedTitle(*setup.spec.input) + ".csv", formats::table, std::move(table)),
            setup.spec.algorithm, settings};
}

}
