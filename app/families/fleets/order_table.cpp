// A fleet's problem from a table with a row for each order.

#include "app/families/fleets/fleet_readers.h"
#include "app/families/fleets/order_columns.h"
#include "app/families/fleets/vehicle_table.h"
#include "app/families/roads/example_city.h"
#include "app/families/routes/headings.h"
#include "app/families/routes/stop_names.h"
#include "app/families/routes/travel_options.h"
#include "app/families/tours/stop_table.h"

#include <fmt/format.h>
#include <set>

namespace evoscope {
namespace {

struct FleetKeys {
    std::string vehicles, capacity, shift, start, end, pins;
    bool isOpen = false;
    TravelKeys travel;
    OrderKeys orders;

    void declare(Declarations& declare)
    {
        declare.text("vehicles", vehicles, "How many there are, or a file or a sheet with a row for each type.");
        declare.text("capacity", capacity, "Of a vehicle, with commas between the measures. Empty is no limit.");
        declare.text("shift", shift, "When vehicles may be out, as in 08:00-17:00. Empty is any time.");
        declare.text("start", start, "The name or number of the stop that is the depot. Empty finds it.");
        declare.text("end", end, "Where vehicles end, if not at the start.");
        declare.choice("path", isOpen, {"closed", "open"},
                       "Without an end: whether vehicles return, or end at their last stop.");
        declare.text("pins", pins, "Stops that a certain vehicle must serve, as in Bakery: 2; #14: 1.");
        travel.declare(declare);
        orders.declare(declare);
    }
};

class OrderTableReader {
public:
    OrderTableReader(const Reading& reading, FleetKeys keys, const StopTableKeys& stopKeys)
        : m_reading(reading), m_keys(std::move(keys)),
          m_table(openStopTable(reading.input, stopKeys, 2 * mostTravelledStops))
    {
    }

    FleetProblem read(const StopTableKeys& stopKeys)
    {
        const StopColumns columns = findColumns(stopKeys);
        const OrderColumns orders(m_table, m_keys.orders);
        for (const int column : orders.demands())
            m_fleet.measureNames.push_back(m_table.header().empty() ? "Load" : m_table.header()[column]);
        m_fleet.measures = std::max(int(orders.demands().size()), 1);
        const std::vector<VehicleRow> vehicles = readVehicles();

        // Rows may yet be left out, so a depot is known by its line.
        if (std::ranges::any_of(vehicles, [](const VehicleRow& row) { return row.start.empty(); }))
            m_usualDepot = m_table.line(guessDepot(orders, columns));
        const std::set<long> depots = depotLines(vehicles, columns);
        TourProblem stops = readStops(m_table, columns, stopKeys.leavesOutBadRows,
                                      [&](int row) { orders.read(row, depots.contains(m_table.line(row))); });
        for (int row = 0; row < stops.size(); ++row) {
            Site& site = m_fleet.sites.emplace_back(orders.read(row, true));
            site.name = stops.nameOf(row);
            site.place = stops.places[row];
        }
        if (const std::string taken = orders.describe(m_reading.declare); !taken.empty())
            m_reading.warnings.push_back(taken);
        if (const std::optional<int> column = orders.unusedTimes())
            m_table.warn(
                -1, fmt::format("{} holds times, and is not used. If they are windows, set earliest=#{} or latest=#{}.",
                                m_table.titleOf(*column), *column + 1, *column + 1));
        noteColumns(m_table, columns, m_reading.declare);

        const StopNames names{stops.names, stops.size(), m_reading.warnings, stops.columns};
        names.suggestFor(m_reading.declare);
        for (const VehicleRow& row : vehicles)
            addVehicles(row, names);
        if (m_fleet.vehicles.empty() || m_fleet.stopCount() == 0)
            throw m_table.error(-1, "there must be at least one vehicle, and one stop beside the depots.");
        addPins(names);
        measureLegs(stops, orders.hasTimes() || m_fleet.isTimed());
        m_fleet.records = std::move(stops.records);
        m_fleet.columns = stops.columns;
        m_fleet.columns.planned = orders.demandsAndTimes();
        m_fleet.rowColumn = stops.rowColumn;
        m_fleet.isGeographic = stops.isGeographic;
        m_fleet.usualStart = usualDeparture;
        std::ranges::copy(m_table.warnings(), std::back_inserter(m_reading.warnings));
        return std::move(m_fleet);
    }

private:
    StopColumns findColumns(const StopTableKeys& stopKeys)
    try {
        const StopColumns columns = findStopColumns(m_table, stopKeys.columns);
        if (m_table.rows() > mostTravelledStops)
            throw m_table.error(-1, fmt::format("a fleet's table may have at most {} rows. For more, use a .vrp file.",
                                                mostTravelledStops));
        return columns;
    } catch (AmbiguousTable& doubt) {
        suggestColumns(m_table, doubt.preview);
        doubt.preview.isLearnt = false;
        throw;
    }

    Load usualCapacity() const
    {
        Load capacity = VehicleType().capacity;
        const std::vector<std::string> parts = split(m_keys.capacity, ',');
        const std::vector<std::string>& measures = m_fleet.measureNames;
        if (!parts.empty() && measures.empty())
            throw m_table.error(-1, "capacity is set, but no column is known to hold demands. Set demand=COLUMN.");
        if (!parts.empty() && parts.size() != measures.size())
            throw SettingError(
                "capacity",
                fmt::format(
                    "capacity must have a number for each demand, with commas between them, and the demands are {}. "
                    "To use other columns, set demand=COLUMN.",
                    inQuotes(joined(measures))));
        for (std::size_t measure = 0; measure < parts.size(); ++measure) {
            capacity[measure] = parseReal(trimmed(parts[measure])).value_or(-1);
            if (capacity[measure] < 0 || capacity[measure] > 1e15)
                throw SettingError("capacity", "capacity must be a number in the demand's unit, not " +
                                                   inQuotes(parts[measure]) + ".");
        }
        return capacity;
    }

    std::vector<VehicleRow> readVehicles() const
    {
        const std::optional<TimeWindow> shift = m_keys.shift.empty() ? TimeWindow() : parseShift(m_keys.shift);
        if (!shift)
            throw SettingError("shift", "shift must be like 08:00-17:00, not " + inQuotes(m_keys.shift) + ".");
        VehicleRow usual{.type = {.capacity = usualCapacity(), .shift = *shift},
                         .start = m_keys.start,
                         .end = m_keys.end.empty() && m_keys.isOpen ? "none" : m_keys.end};
        std::vector<VehicleRow> rows;
        if (m_keys.vehicles.empty() || parseReal(m_keys.vehicles)) {
            const Parameter count{.key = "vehicles", .type = Parameter::Type::Integer, .low = 1, .high = mostVehicles};
            usual.count = std::stoi(count.canonical(m_keys.vehicles));
            rows = {usual};
        } else {
            Table table = namedTable("vehicles", m_keys.vehicles, m_table.options().decimal, m_reading);
            rows = readVehicleTable(table, usual, m_fleet.measureNames, m_keys.travel.minimisesTime());
            if (!(m_keys.capacity + m_keys.shift).empty())
                table.warn(-1, "its own values win, and the settings capacity and shift only fill in its blanks.");
            std::ranges::copy(table.warnings(), std::back_inserter(m_reading.warnings));
        }
        if (!m_fleet.measureNames.empty() &&
            std::ranges::all_of(rows, [](const VehicleRow& row) { return std::isinf(row.type.capacity[0]); }))
            m_reading.warnings.emplace_back("No capacity is set, so a vehicle can carry any load.");
        return rows;
    }

    /// Of the rows without a demand: the one whose name says so, or the only one, or the table's first.
    int guessDepot(const OrderColumns& orders, const StopColumns& columns) const
    {
        std::vector<int> rows;
        for (int row = 0; row < m_table.rows(); ++row) {
            if (orders.hasDemand(row))
                continue;
            if (columns.name >= 0 && ColumnHeading(m_table.cell(row, columns.name)).has("depot warehouse"))
                return row;
            rows.push_back(row);
        }
        if (rows.empty() || (rows.size() > 1 && rows.front() > 0))
            throw m_table.error(
                -1, "no row is clearly the depot. Give it a row without a demand, and set start to its name.");
        return rows.front();
    }

    int usualDepot() const
    {
        for (int row = 0; row < m_table.rows(); ++row) {
            if (m_table.line(row) == m_usualDepot)
                return row;
        }
        throw InputError(m_table.name(), m_usualDepot, "this row is the depot, and cannot be left out.");
    }

    std::pair<int, std::optional<int>> depotsOf(const VehicleRow& row, const StopNames& names) const
    {
        const std::optional<int> named = names.find("start", row.start);
        const int start = named ? *named : usualDepot();
        return {start, lowercase(row.end) == "none" ? std::nullopt
                                                    : std::optional(names.find("end", row.end).value_or(start))};
    }

    std::set<long> depotLines(const std::vector<VehicleRow>& vehicles, const StopColumns& columns) const
    {
        std::vector<std::string> all;
        std::vector<std::string> ignoredNotes;
        for (int row = 0; row < m_table.rows() && columns.name >= 0; ++row)
            all.emplace_back(m_table.cell(row, columns.name));
        std::set<long> lines;
        for (const VehicleRow& row : vehicles) {
            const auto [start, end] = depotsOf(row, {all, m_table.rows(), ignoredNotes});
            lines.insert({m_table.line(start), m_table.line(end.value_or(start))});
        }
        return lines;
    }

    void addVehicles(const VehicleRow& row, const StopNames& names)
    {
        VehicleType type = row.type;
        std::tie(type.start, type.end) = depotsOf(row, names);
        if (row.start.empty() && !m_fleet.sites[type.start].isDepot)
            m_table.warn(type.start, inQuotes(m_fleet.nameOf(type.start)) +
                                         " is taken for the depot. For another, set start to its name.");
        for (const int depot : {type.start, type.end.value_or(type.start)}) {
            Site& site = m_fleet.sites[depot];
            site.isDepot = true;
            site.prize.reset();
            site.service = 0;
            if (std::exchange(site.demand, {}) != Load())
                m_table.warn(depot, inQuotes(site.name) + " is a depot, so its demand is not planned for.");
        }
        type.shift = m_fleet.shiftWithinDepots(type);
        if (std::ssize(m_fleet.vehicles) + row.count > mostVehicles)
            throw InputError(fmt::format("There may be at most {} vehicles.", mostVehicles));
        if (row.count > 0)
            m_fleet.addVehicles(type, row.count);
        for (int copy = 0; copy < row.count; ++copy) {
            const int number = ++m_timesNamed[row.name];
            const bool isOwnName = row.count == 1 && number == 1 && row.name != VehicleRow().name;
            m_fleet.vehicleNames.push_back(isOwnName ? row.name : fmt::format("{} {}", row.name, number));
        }
    }

    void addPins(const StopNames& names)
    {
        const StopNames vehicles{m_fleet.vehicleNames, int(m_fleet.vehicles.size()), m_reading.warnings};
        for (const std::string& pin : split(m_keys.pins, ';')) {
            const std::size_t colon = pin.rfind(':');
            const std::string vehicle(trimmed(colon == std::string::npos ? "" : pin.substr(colon + 1)));
            const int stop =
                vehicle.empty() ? -1 : names.find("pins", std::string(trimmed(pin.substr(0, colon)))).value_or(-1);
            if (trimmed(pin).empty())
                continue;
            const std::vector<int> named = vehicles.holding(vehicle);
            const auto exact =
                std::ranges::find(named, vehicle.size(), [&](int each) { return vehicles.names[each].size(); });
            const i64 number = exact != named.end() ? *exact + 1 : parseOrdinal(vehicle).value_or(0);
            if (stop < 0 || number < 1 || number > vehicles.count || m_fleet.sites[stop].isDepot)
                throw SettingError("pins", fmt::format("A pin is a stop that is no depot, a colon, and a vehicle's "
                                                       "name or its number from 1 to {}. {} is not.",
                                                       vehicles.count, inQuotes(pin)));
            m_fleet.pin(stop, int(number) - 1);
            if (std::ssize(m_fleet.types) > mostVehicleTypes)
                throw SettingError("pins",
                                   fmt::format("Types of vehicle and vehicles with pins may together be at most {}.",
                                               mostVehicleTypes));
        }
    }

    void measureLegs(const TourProblem& stops, bool needsTimes)
    {
        TravelKeys& keys = m_keys.travel;
        if (needsTimes && keys.speed.empty() && !keys.replacesCosts() && stops.isGeographic) {
            keys.speed = std::array{"30", "12", "4"}[int(keys.mode)];
            m_reading.warnings.push_back("Legs are straight lines, at " + keys.speed +
                                         " km/h. Set roads, or another speed.");
        }
        m_fleet.travel = readTravel(stops, keys, m_table, m_reading);
        const Travel& travel = *m_fleet.travel;
        if (needsTimes && !travel.hasTimes)
            throw m_table.error(
                -1,
                "windows, shifts and service times need the time of each leg. Set speed, in the table's units an hour; "
                "or for a matrix of minutes, set cost=time.");
        m_fleet.distances = tabulateLegs(stops.size(), [&](int from, int to) { return travel.costOf(from, to); });
        if (travel.hasTimes && !travel.minimisesTime)
            m_fleet.times = tabulateLegs(stops.size(), [&](int from, int to) { return travel.leg(from, to).minutes; });
    }

    const Reading& m_reading;
    FleetKeys m_keys;
    Table m_table;
    FleetProblem m_fleet;
    std::map<std::string, int> m_timesNamed;
    long m_usualDepot = 0; ///< Its line.
};

FleetProblem readOrdersWith(const Reading& reading, FleetKeys keys)
{
    StopTableKeys stopKeys(reading.input);
    keys.declare(reading.declare);
    stopKeys.declare(reading.declare);
    return OrderTableReader(reading, std::move(keys), stopKeys).read(stopKeys);
}

}

FleetProblem readOrders(const Reading& reading)
{
    return readOrdersWith(reading, {});
}

FleetProblem readExampleOrders(const Reading& reading)
{
    FleetProblem fleet = readOrdersWith(reading, {.vehicles = "5",
                                                  .capacity = "800",
                                                  .shift = "08:00-14:00",
                                                  .start = "Depot",
                                                  .travel = {.roads = exampleRoads}});
    std::erase_if(reading.warnings,
                  [](const std::string& note) { return note.starts_with("Reading "); }); // Of our own columns.
    return fleet;
}

}
