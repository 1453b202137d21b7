#include "app/families/routes/travel_options.h"

#include "app/families/code/untrusted_code.h"
#include "app/families/roads/example_city.h"
#include "app/families/roads/extract.h"
#include "app/families/roads/road_legs.h"
#include "app/families/tours/cost_matrix.h"
#include "app/io/packing.h"
#include "app/io/table_files.h"

#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

std::string fetchLegs(const std::vector<Point>& places, const TravelKeys& keys, const Input& input)
{
    if (isWebAddress(keys.roads) && !input.isTrusted)
        throw UntrustedCode(keys.roads);
    Archive archive;
    store(archive, "legs",
          isWebAddress(keys.roads)
              ? askOsrm(std::string(trimmed(keys.roads)), places, keys.mode)
              : findLegs(keys.roads == exampleRoads ? exampleCity(keys.mode) : cachedExtract(keys.roads, keys.mode),
                         places, keys.mode, keys.minimisesTime()));
    return flattened(archive);
}

void warnOfFarStops(const RoadLegs& legs, const TourProblem& stops, Table& table)
{
    constexpr float nearEnough = 200;
    constexpr int mostListed = 20;
    requireSound(std::ssize(legs.offRoad) == stops.size() && legs.isOutside.size() == legs.offRoad.size(), "the roads");
    if (std::ranges::min(legs.offRoad) > 25 * nearEnough)
        throw table.error(-1, fmt::format("every stop is at least {:.0f} km from the roads. Is the map of another "
                                          "region, or are latitude and longitude swapped?",
                                          std::floor(std::ranges::min(legs.offRoad) / 1000)));
    int far = 0;
    for (int stop = 0; stop < stops.size(); ++stop) {
        if (legs.offRoad[stop] > (legs.isOutside[stop] != 0 ? nearEnough / 4 : nearEnough) && ++far <= mostListed)
            table.warn(
                stop,
                fmt::format("{} lies {}{:.0f} m from the nearest road that can be used. That stretch is not counted.",
                            inQuotes(stops.nameOf(stop)), legs.isOutside[stop] != 0 ? "outside the extract, " : "",
                            legs.offRoad[stop]));
    }
    if (far > mostListed)
        table.warn(-1, fmt::format("{} more stops lie far from a road.", far - mostListed));
}

Travel travelOnRoads(const TourProblem& stops, const TravelKeys& keys, Table& table, const Reading& reading)
{
    if (!stops.isGeographic)
        throw table.error(
            -1, "roads need latitudes and longitudes. If these are such, set latitude and longitude to their columns.");
    if (!(keys.matrix + keys.speed).empty())
        throw InputError("The roads give the lengths and the times of all legs. Leave out matrix and speed, or roads.");
    std::string identity = fmt::format("{} {} {}", keys.roads, int(keys.mode), keys.minimisesTime());
    for (const Point place : stops.places)
        identity += fmt::format(" {} {}", Location::of(place).x, Location::of(place).y);
    auto legs = loaded<RoadLegs>(unflattened(reading.attachments.get(
                                     "roads", identity, [&] { return fetchLegs(stops.places, keys, reading.input); })),
                                 "legs");
    warnOfFarStops(legs, stops, table);
    Travel travel = travelAlong(std::move(legs), stops.places);
    travel.credit = keys.roads == exampleRoads ? "" : "© OpenStreetMap contributors";
    return travel;
}

/// The row of the matrix for each stop: by name where both have names, and otherwise in order.
std::vector<int> rowsInMatrix(const TourProblem& matrix, const TourProblem& stops, const Table& table,
                              const Table& matrixTable)
{
    std::vector<int> rows(stops.size());
    std::iota(rows.begin(), rows.end(), 0);
    if (matrix.names.empty() || stops.names.empty() || matrix.names == stops.names) {
        if (matrix.size() != stops.size())
            throw matrixTable.error(
                -1, fmt::format("the matrix has {} stops, and the table has {}. Give both the same names.",
                                matrix.size(), stops.size()));
        return rows;
    }
    std::multimap<std::string, int> byName;
    for (int row = 0; row < matrix.size(); ++row)
        byName.emplace(lowercase(matrix.names[row]), row);
    for (int& stop : rows) {
        const std::string name = lowercase(stops.names[stop]);
        if (byName.count(name) != 1)
            throw table.error(stop, fmt::format("the matrix has {} called {}.{}",
                                                byName.contains(name) ? "several stops" : "no stop",
                                                inQuotes(stops.names[stop]),
                                                byName.contains(name) ? "" : suggestion(name, matrix.names)));
        stop = byName.find(name)->second;
    }
    return rows;
}

std::function<double(int, int)> readOwnMatrix(const TourProblem& stops, const TravelKeys& keys, const Table& table,
                                              const Reading& reading)
{
    Table cells = namedTable("matrix", keys.matrix, table.options().decimal, reading);
    const auto matrix = std::make_shared<const TourProblem>(readCostMatrix(cells, {}));
    std::ranges::copy(cells.warnings(), std::back_inserter(reading.warnings));
    if (std::ranges::min(matrix->distances.matrix) < 0)
        throw cells.error(-1, "a leg is negative. Write inf for a leg without a road.");
    return [matrix, rows = rowsInMatrix(*matrix, stops, table, cells)](int from, int to) {
        return matrix->legLength(rows[from], rows[to]);
    };
}

Travel travelWithoutRoads(const TourProblem& stops, const TravelKeys& keys, const Table& table, const Reading& reading)
{
    const double speed = keys.speed.empty() ? NAN : parseReal(keys.speed).value_or(0);
    if (speed < 1e-6 || speed > 1e12)
        throw SettingError("speed",
                           "speed must be a positive number of units an hour, not " + inQuotes(keys.speed) + ".");
    const bool isOfTimes = keys.cost == TravelKeys::Cost::Time && !keys.matrix.empty();
    if (keys.cost == TravelKeys::Cost::Time && keys.matrix.empty() && keys.speed.empty())
        throw InputError("cost=time needs roads, a speed, or a matrix of minutes.");
    const auto straight = std::make_shared<const TourProblem>(
        TourProblem{.distances = stops.distances, .costsPerUnit = stops.costsPerUnit});
    const std::function<double(int, int)> measure =
        keys.matrix.empty() ? [straight](int from, int to) { return straight->legLength(from, to); }
                            : readOwnMatrix(stops, keys, table, reading);
    return {.leg =
                [=](int from, int to) {
                    const double amount = measure(from, to);
                    return isOfTimes ? Leg{NAN, amount} : Leg{amount, 60 * amount / speed};
                },
            .unit = keys.matrix.empty() ? stops.unit : "",
            .hasTimes = isOfTimes || !keys.speed.empty()};
}

}

void TravelKeys::declare(Declarations& declare)
{
    declare.text("roads", roads,
                 "An .osm.pbf file, or your own OSRM server as http://HOST:PORT. Empty means straight lines.");
    declare.choice("travel", mode, {"car", "bike", "foot"}, "Which roads may be used, and how fast.");
    declare.choice("cost", cost, {"auto", "time", "distance"},
                   "What is minimised. auto is time on roads, and otherwise distance.");
    declare.text("matrix", matrix,
                 "A file or a sheet with your own lengths between the stops, or with cost=time, minutes.");
    declare.text("speed", speed,
                 "Without roads: kilometres an hour, or the table's own units an hour. It gives arrival times.");
}

std::shared_ptr<const Travel> readTravel(const TourProblem& stops, const TravelKeys& keys, Table& table,
                                         const Reading& reading)
{
    if (keys.replacesCosts() && stops.size() > mostTravelledStops)
        throw table.error(
            -1, fmt::format("with roads, a matrix or cost=time, there may be at most {} stops.", mostTravelledStops));
    Travel travel = keys.roads.empty() ? travelWithoutRoads(stops, keys, table, reading)
                                       : travelOnRoads(stops, keys, table, reading);
    travel.minimisesTime = keys.minimisesTime();
    return std::make_shared<const Travel>(std::move(travel));
}

std::vector<double> tabulateLegs(int stops, const std::function<double(int, int)>& measure)
{
    std::vector<double> legs(i64(stops) * stops);
    for (int from = 0; from < stops; ++from) {
        for (int to = 0; to < stops; ++to)
            legs[i64(from) * stops + to] = from == to ? 0 : measure(from, to);
    }
    return legs;
}

Table namedTable(const std::string& key, const std::string& name, Decimal decimal, const Reading& reading)
{
    if (std::optional<Table> sheet = findSheet(reading.input.name, reading.input.content, name))
        return std::move(*sheet);
    try {
        return readTable(name, reading.attachments.file(name), {.decimal = decimal});
    } catch (const InputError& error) {
        throw SettingError(
            key, fmt::format("{} names no sheet of the input, and as a file it cannot be read. {}", key, error.what()));
    }
}

}
