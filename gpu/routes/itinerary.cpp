#include "gpu/routes/itinerary.h"

#include "gpu/core/family.h"
#include "gpu/core/text.h"

#include <numeric>

namespace evoscope {
namespace {

double toDecimals(double value, int decimals)
{
    const double steps = std::pow(10, decimals);
    return std::round(value * steps) / steps;
}

class CallTableMaker {
public:
    explicit CallTableMaker(const Itinerary& itinerary) : m_itinerary(itinerary), m_own(itinerary.ownColumns()) {}

    CallTable make(std::span<const Trip> trips, bool withUnserved)
    {
        addRow({}, {}, NAN, {}); // For the headings, in case there is no other.
        m_rows.clear();
        for (const Trip& trip : trips) {
            for (int order = 0; const Call& call : trip.calls) {
                const bool isEnd = &call == &trip.calls.back() && order > trip.stops - int(!m_itinerary.isFleet);
                addRow(trip.name, call, m_itinerary.numberOf(order), order == 0 ? "start" : isEnd ? "end" : "");
                ++order;
            }
        }
        for (const auto& [stop, reason] : withUnserved ? m_itinerary.unserved : decltype(Itinerary::unserved)())
            addRow({}, {stop, NAN, NAN}, NAN, "unserved: " + reason);
        m_table.grid = gridOfRows(m_headings, m_rows);
        return std::move(m_table);
    }

private:
    void put(const std::string& heading, DataGrid::Cell cell)
    {
        if (m_rows.back().size() == m_headings.size())
            m_headings.push_back(heading);
        m_rows.back().push_back(std::move(cell));
    }

    void putTime(const std::string& heading, double time)
    {
        if (m_itinerary.hasClock)
            m_table.clockColumns.insert(int(m_rows.back().size()));
        put(heading, toDecimals(time, 6));
    }

    void addRow(const std::string& vehicle, const Call& call, double order, const std::string& status)
    {
        const Itinerary& all = m_itinerary;
        m_rows.emplace_back();
        if (all.isFleet)
            put("Vehicle", vehicle);
        put("Order", order);
        put("Row", all.rowColumn ? parseReal(all.records[call.stop + 1][*all.rowColumn]).value_or(NAN) : call.stop + 1);
        put("Stop", all.names[call.stop]);
        if (all.hasTimes)
            putTime("Arrives", call.arrives);
        if (all.hasTimes && all.isFleet) {
            putTime("Begins", call.begins);
            putTime("Leaves", call.leaves);
        }
        put((all.unit.empty() ? "Distance" : all.unit) + " so far", toDecimals(call.length, all.travel ? 2 : 6));
        if (all.hasClock)
            put("Minutes of travel", toDecimals(call.minutes, 1));
        for (std::size_t measure = 0; measure < all.measures.size(); ++measure)
            put(all.measures[measure] + " aboard", call.aboard.empty() ? NAN : toDecimals(call.aboard[measure], 6));
        put("Status", status);
        m_table.firstOwnColumn = int(m_rows.back().size());
        for (const int column : m_own)
            put(all.records.front()[column], all.records[call.stop + 1][column]);
    }

    const Itinerary& m_itinerary;
    std::vector<int> m_own;
    CallTable m_table;
    std::vector<std::string> m_headings;
    std::vector<DataGrid::Row> m_rows;
};

}

double Itinerary::length() const
{
    return std::accumulate(trips.begin(), trips.end(), 0.0,
                           [](double sum, const Trip& trip) { return sum + trip.calls.back().length; });
}

double Itinerary::minutes() const
{
    return std::accumulate(trips.begin(), trips.end(), 0.0,
                           [](double sum, const Trip& trip) { return sum + trip.calls.back().minutes; });
}

std::string Itinerary::timeText(double time) const
{
    return hasClock || !std::isfinite(time) ? clockText(time) : toText(toDecimals(time, 1));
}

std::string Itinerary::windowText(const Call& call) const
{
    if (std::isinf(call.closes))
        return call.opens > 0 ? "from " + timeText(call.opens) : "";
    return (call.opens > 0 ? timeText(call.opens) + "–" : "by ") + timeText(call.closes);
}

std::vector<int> Itinerary::ownColumns() const
{
    std::vector<int> own(records.empty() ? 0 : records.front().size());
    std::iota(own.begin(), own.end(), 0);
    std::erase(own, rowColumn);
    return own;
}

std::vector<Point> Itinerary::pathTo(const Trip& trip, int call) const
{
    const int from = trip.calls[call - 1].stop;
    const int to = trip.calls[call].stop;
    return travel && travel->path ? travel->path(from, to) : std::vector{places[from], places[to]};
}

CallTable callTable(const Itinerary& itinerary, std::span<const Trip> trips, bool withUnserved)
{
    return CallTableMaker(itinerary).make(trips, withUnserved);
}

DataGrid itineraryGrid(const Itinerary& itinerary)
{
    const CallTable table = callTable(itinerary, itinerary.trips, true);
    return {table.grid.headings, table.grid.rows, [table](i64 index) {
                DataGrid::Row row = table.grid.row(index);
                for (const int column : table.clockColumns)
                    row[column] = clockText(std::get<double>(row[column]));
                return row;
            }};
}

DataGrid itineraryGridOf(const GridSource& source)
{
    return itineraryGrid(source.problem.family->itineraryOf(source.problem, source.snapshot));
}

}
