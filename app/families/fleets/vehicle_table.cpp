#include "app/families/fleets/vehicle_table.h"

#include "app/families/fleets/order_columns.h"
#include "app/families/routes/headings.h"
#include "app/io/pattern.h"
#include "app/io/times_of_day.h"
#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

enum class VehicleRole {
    Name,
    Count,
    Capacity,
    Shift,
    ShiftStart,
    ShiftEnd,
    Start,
    End,
    FixedCost,
    Rate,
    Duration,
    Distance,
    None
};

VehicleRole vehicleRoleOf(std::string_view text)
{
    using enum VehicleRole;
    const ColumnHeading heading(text);
    const OrderRole role = orderRoleOf(text);
    if (heading.is("count quantity qty available anzahl numberofvehicles vehicles howmany"))
        return Count;
    if (heading.has("depot base") || heading.is("start end startlocation endlocation startsat endsat"))
        return heading.has("end ends return") ? End : Start;
    if (heading.has("cost costs price rate"))
        return heading.has("per distance running") && !heading.has("day vehicle use") ? Rate
               : heading.has("fixed day daily vehicle use")                           ? FixedCost
                                                                                      : None;
    if (heading.has("max maximum longest") &&
        (heading.has("duration hours time") || (heading.unit != "m" && minutesIn(heading.unit))))
        return Duration;
    if (heading.has("range") ||
        (heading.has("max maximum longest") && (heading.has("distance") || heading.unit == "km")))
        return Distance;
    if (heading.has("capacity payload kapazität nutzlast") || role <= OrderRole::Demand ||
        heading.is("maxload loadlimit"))
        return Capacity;
    if (role >= OrderRole::Earliest && role <= OrderRole::Window)
        return role == OrderRole::Window ? Shift : role == OrderRole::Earliest ? ShiftStart : ShiftEnd;
    return heading.has("name type vehicle van vans truck trucks driver fahrzeug id plate") ? Name : None;
}

/// A running cost and a range are reckoned in the unit of the legs.
bool namesOtherUnit(const std::string& heading)
{
    static const Pattern other(R"((?:^|[^a-z])(?:m|mi|miles?|met(?:er|re)s?|ft|h|hrs?|hours?|mins?|minutes?|stops?|)"
                               R"(drops?|orders?|trips?|kg|t|pallets?|\d+ ?km)(?:$|[^a-z]))");
    return other.find(lowercase(heading)).has_value();
}

class VehicleTableReader {
public:
    VehicleTableReader(Table& table, const std::vector<std::string>& measures, bool minimisesTime) : m_table(table)
    {
        table.expectHeader();
        table.findHeader([](std::string_view cell) { return vehicleRoleOf(cell) != VehicleRole::None; });
        std::vector<int> capacities;
        for (int column = 0; column < table.columns(); ++column) {
            const VehicleRole role = roleOfColumn(column);
            if (role == VehicleRole::Capacity)
                capacities.push_back(column);
            else if (role == VehicleRole::None || !m_columns.emplace(role, column).second)
                table.warn(-1, table.titleOf(column) + " is not used.");
        }
        if (m_columns.empty() && capacities.empty())
            throw table.error(-1, "a table of vehicles needs headings such as Name, Count, Capacity and Shift.");
        for (const VehicleRole role : {VehicleRole::Rate, VehicleRole::Distance}) {
            if (minimisesTime && m_columns.contains(role))
                throw table.error(
                    -1, table.titleOf(m_columns[role]) +
                            " is about distance, but time is minimised. Set cost=distance, or delete the column.");
            if (m_columns.contains(role) && namesOtherUnit(table.header()[m_columns[role]]))
                throw table.error(
                    -1, table.titleOf(m_columns[role]) +
                            " must be about kilometres or, for x and y, their own unit. Convert it, and head it " +
                            (role == VehicleRole::Rate ? "Cost per km." : "Max km."));
        }
        if (!capacities.empty())
            matchCapacities(capacities, measures);
    }

    VehicleRow read(int row, VehicleRow vehicles) const
    {
        using enum VehicleRole;
        const auto text = [&](VehicleRole role) {
            return std::string(m_columns.contains(role) ? m_table.cell(row, m_columns.at(role)) : "");
        };
        const auto amount = [&](int column, double usual) {
            return m_table.cell(row, column).empty()
                       ? usual
                       : amountAt(m_table, row, column, m_table.decimalMark(std::array{column}));
        };
        const auto take = [&](VehicleRole role, double& value) {
            value = m_columns.contains(role) ? amount(m_columns.at(role), value) : value;
        };
        requireVehicle(row, vehicles.type.capacity);
        VehicleType& type = vehicles.type;
        for (auto [role, member] : {std::pair(Name, &vehicles.name), {Start, &vehicles.start}, {End, &vehicles.end}})
            *member = text(role).empty() ? *member : text(role);
        double count = 1;
        take(Count, count);
        if (count != std::floor(count) || count > mostVehicles)
            throw m_table.error(row, fmt::format("the count must be a whole number up to {}.", mostVehicles));
        vehicles.count = int(count);
        for (std::size_t measure = 0; measure < m_capacities.size(); ++measure)
            type.capacity[measure] = amount(m_capacities[measure], type.capacity[measure]);
        take(FixedCost, type.fixedCost);
        take(Rate, type.distanceCost);
        take(Distance, type.longestDistance);
        if (!text(Duration).empty())
            type.longestDuration = minutesAt(m_table, row, m_columns.at(Duration),
                                             m_table.decimalMark(std::array{m_columns.at(Duration)}), "h");

        const std::string from = text(ShiftStart);
        const std::string to = text(ShiftEnd);
        const std::string shift = !text(Shift).empty() || (from + to).empty() ? text(Shift)
                                  : from.empty()                              ? "by " + to
                                  : to.empty()                                ? "from " + from
                                                                              : from + "-" + to;
        const std::optional<TimeWindow> hours = shift.empty() ? type.shift : parseShift(shift);
        if (!hours)
            throw m_table.error(row, "the shift must be like 08:00-17:00, not " + inQuotes(shift) + ".");
        type.shift = *hours;
        return vehicles;
    }

private:
    /// A remark or a row of sums would become a vehicle, and a blank would give it room without limit.
    void requireVehicle(int row, const Load& usualCapacity) const
    {
        if (ColumnHeading(m_table.cell(row, 0)).is("total totals grandtotal sum summe gesamt"))
            throw m_table.error(row, "this row holds totals, not a vehicle. Delete it.");
        if (m_table.filled(row) == 1 && m_table.columns() > 2)
            throw m_table.error(
                row, "this row has only one cell. If it is a vehicle, fill in another; otherwise delete it.");
        for (std::size_t measure = 0; measure < m_capacities.size(); ++measure) {
            if (m_table.cell(row, m_capacities[measure]).empty() && std::isinf(usualCapacity[measure]))
                throw m_table.error(row, m_table.titleOf(m_capacities[measure]) +
                                             " is blank. Fill it in, or set capacity for such rows.");
        }
    }

    /// "Start" and "End" may head depots or times.
    VehicleRole roleOfColumn(int column) const
    {
        const VehicleRole role = vehicleRoleOf(m_table.header()[column]);
        if (!ColumnHeading(m_table.header()[column]).is("start end"))
            return role;
        bool holdsTimes = false;
        bool holdsOnlyNumbers = true;
        for (int row = 0; row < m_table.rows(); ++row) {
            const std::string_view cell = m_table.cell(row, column);
            holdsTimes |= parseTimes(cell).has_value();
            holdsOnlyNumbers &= parseInteger(cell) || !parseTimes(cell);
        }
        if (holdsTimes && holdsOnlyNumbers)
            throw m_table.error(-1, fmt::format("{0} may hold depots or hours. Head it {1} depot, or Shift {2}.",
                                                m_table.titleOf(column), m_table.header()[column],
                                                lowercase(m_table.header()[column])));
        return !holdsTimes ? role : role == VehicleRole::Start ? VehicleRole::ShiftStart : VehicleRole::ShiftEnd;
    }

    void matchCapacities(const std::vector<int>& columns, const std::vector<std::string>& measures)
    {
        for (const std::string& measure : measures) {
            const std::string unit = lowercase(ColumnHeading(measure).unit);
            const auto unitOf = [&](int column) { return lowercase(ColumnHeading(m_table.header()[column]).unit); };
            auto match = std::ranges::find(columns, lowercase(measure),
                                           [&](int column) { return lowercase(m_table.header()[column]); });
            if (match == columns.end())
                match = std::ranges::find_if(columns, [&](int column) {
                    return orderRoleOf(m_table.header()[column]) == orderRoleOf(measure) ||
                           (!unit.empty() && unitOf(column) == unit);
                });
            if (match == columns.end() && columns.size() + measures.size() == 2 &&
                orderRoleOf(m_table.header()[columns[0]]) >= OrderRole::Demand)
                match = columns.begin();
            if (match == columns.end() || std::ranges::count(m_capacities, *match) > 0)
                throw m_table.error(
                    -1,
                    fmt::format(
                        "no column gives the capacity for {}. Give one that heading, or name the demands with demand.",
                        inQuotes(measure)));
            if (!unit.empty() && !unitOf(*match).empty() && unitOf(*match) != unit)
                throw m_table.error(
                    -1, fmt::format("{} and {} are in different units.", m_table.titleOf(*match), inQuotes(measure)));
            m_capacities.push_back(*match);
        }
        for (const int column : columns) {
            if (std::ranges::count(m_capacities, column) == 0)
                m_table.warn(-1, m_table.titleOf(column) + " is not used, because the orders have no such demand.");
        }
    }

    Table& m_table;
    std::map<VehicleRole, int> m_columns;
    std::vector<int> m_capacities; ///< For each measure.
};

}

std::optional<TimeWindow> parseShift(std::string_view text)
{
    const std::optional<TypedTimes> times = parseTimes(text);
    if (!times || times->isSingle)
        return std::nullopt;
    TimeWindow shift{times->from.value_or(0), times->to.value_or(INFINITY)};
    if (shift.closes <= shift.opens && shift.opens < 12 * 60) // 9-5 is no shift of twenty hours.
        return std::nullopt;
    if (times->mayMeanAfternoon && times->to && shift.closes > shift.opens) // Nor is 1-5 surely at night.
        return std::nullopt;
    shift.closes += shift.closes <= shift.opens ? 24 * 60 : 0;
    return shift;
}

std::vector<VehicleRow> readVehicleTable(Table& table, const VehicleRow& usual,
                                         const std::vector<std::string>& measures, bool minimisesTime)
{
    const VehicleTableReader reader(table, measures, minimisesTime);
    if (table.rows() > mostVehicleTypes)
        throw table.error(-1, fmt::format("there may be at most {} types of vehicle.", mostVehicleTypes));
    std::vector<VehicleRow> rows(table.rows());
    for (int row = 0; row < table.rows(); ++row)
        rows[row] = reader.read(row, usual);
    return rows;
}

}
