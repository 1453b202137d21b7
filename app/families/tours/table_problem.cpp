#include "app/families/tours/table_problem.h"

#include "app/families/routes/headings.h"
#include "app/families/routes/travel_options.h"
#include "app/families/tours/cost_matrix.h"
#include "app/families/tours/route_options.h"
#include "app/families/tours/stop_table.h"
#include "app/io/times_of_day.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

struct TourTableKeys {
    enum class Kind { Auto, Stops, Matrix };

    explicit TourTableKeys(const Input& input) : stops(input), matrix{{.isLegacy = input.isLegacy()}} {}

    Kind kind = Kind::Auto;
    StopTableKeys stops;
    MatrixKeys matrix;
    TravelKeys travel;
    std::string departure;
    std::string group;
    std::string vehicles; ///< With any, the table goes to the fleets' reader.

    void declare(Declarations& declare)
    {
        declare.choice("table", kind, {"auto", "stops", "matrix"},
                       "Whether a row is a stop, or its costs to all stops.");
        stops.declare(declare);
        matrix.declare(declare);
        travel.declare(declare);
        declare.text("departure", departure, "With roads or a speed, when the route begins. Empty is 08:00.");
        declare.text("group", group,
                     "A column such as the tool or the pen. Each of its values is finished before the next.");
        declare.text("vehicles", vehicles,
                     "A count, or a table of vehicles, makes this a fleet's problem, with loads and windows.");
    }

    bool needsStops() const { return travel.replacesCosts() || !(travel.speed + group).empty(); }
};

void noteFleetColumns(Table& table)
{
    std::vector<std::string> titles;
    for (const int column : columnsWithRoles(table, OrderRole::Weight, OrderRole::Prize))
        titles.push_back(table.titleOf(column));
    if (!titles.empty())
        table.warn(
            -1, fmt::format("a tour makes no use of {}. To plan with loads and time windows, set vehicles=1 or more.",
                            abbreviated(joined(titles), 200)));
}

void applyTravel(TourProblem& problem, const TourTableKeys& keys, Table& table, const Reading& reading)
{
    const auto departure = parseTimes(keys.departure);
    if (!keys.departure.empty() && !(departure && departure->isSingle))
        throw SettingError("departure",
                           "departure must be a time such as 07:30, not " + inQuotes(keys.departure) + ".");
    problem.departs = departure.value_or(TypedTimes()).from.value_or(usualDeparture);
    if (!keys.travel.replacesCosts() && keys.travel.speed.empty())
        return;
    problem.travel = readTravel(problem, keys.travel, table, reading);
    if (!keys.travel.replacesCosts())
        return;
    const Travel& travel = *problem.travel;
    problem.setMatrix(problem.size(), tabulateLegs(problem.size(), [&](int from, int to) {
                          problem.isAsymmetric =
                              problem.isAsymmetric || travel.costOf(from, to) != travel.costOf(to, from);
                          return travel.costOf(from, to);
                      }));
    problem.unit = travel.costUnit();
}

void applyGroups(TourProblem& problem, const Table& table, int column)
{
    if (problem.size() > mostMatrixCities)
        throw table.error(-1, fmt::format("with group, there may be at most {} stops.", mostMatrixCities));
    std::map<std::string, int> numbers;
    std::vector<int> groups(problem.size());
    for (int row = 0; row < problem.size(); ++row)
        groups[row] = numbers.emplace(lowercase(table.cell(row, column)), int(numbers.size())).first->second;
    problem.setGroups(std::move(groups));
}

}

TourProblem readTableProblem(const Reading& reading)
{
    using enum TourTableKeys::Kind;
    TourTableKeys keys(reading.input);
    keys.declare(reading.declare);
    if (keys.kind == Matrix && keys.needsStops())
        throw InputError(
            "roads, matrix, speed and group need a table of stops with coordinates, and not table=matrix.");

    // Enough to know that there are too many stops, below any titles, or to ask whether the table is one to learn.
    constexpr int rowsToRead = 2 * mostCities;
    Table table = openStopTable(reading.input, keys.stops, rowsToRead);
    const bool isCutShort = table.rows() >= rowsToRead;
    bool isMatrix =
        keys.kind == Matrix || (keys.kind == Auto && !keys.stops.columns.namesCoordinates() && !keys.needsStops());
    try {
        isMatrix = isMatrix && (keys.kind == Matrix || looksLikeMatrix(table, keys.matrix));
        const StopColumns columns = isMatrix ? StopColumns() : findStopColumns(table, keys.stops.columns);
        if (isCutShort || (!isMatrix && table.rows() > mostCities))
            throw table.error(-1, fmt::format("a tour may have at most {} stops, and the table has more.", mostCities));
        TourProblem problem =
            isMatrix ? readCostMatrix(table, keys.matrix) : readStops(table, columns, keys.stops.leavesOutBadRows);
        if (!isMatrix)
            noteFleetColumns(table);
        applyTravel(problem, keys, table, reading);
        std::ranges::copy(table.warnings(), std::back_inserter(reading.warnings));
        reading.declare.noteDetected("table", isMatrix ? "matrix" : "stops");
        noteColumns(table, columns, reading.declare);
        shapeRoute(problem, reading.declare, reading.warnings);
        if (!keys.group.empty())
            applyGroups(problem, table, table.findColumn("group", keys.group));
        return problem;
    } catch (AmbiguousTable& doubt) {
        suggestColumns(table, doubt.preview);
        doubt.preview.isMatrix = isMatrix;
        doubt.preview.isLearnt &= !isMatrix;
        throw;
    }
}

}
