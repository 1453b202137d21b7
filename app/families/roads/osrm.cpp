// Legs from a server that speaks OSRM's HTTP interface, version 1.

#include "app/families/roads/road_legs.h"
#include "app/io/http_client.h"
#include "app/io/json.h"
#include "gpu/core/activity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>

namespace evoscope {
namespace {

class OsrmClient {
public:
    OsrmClient(std::string server, const std::vector<Point>& places, TravelMode mode, double patienceSeconds)
        : m_server(std::move(server)), m_places(places), m_count(int(places.size())),
          m_profile(std::array{"driving", "cycling", "walking"}[int(mode)]), m_client(patienceSeconds)
    {
        m_legs.deciseconds = m_legs.decimetres = std::vector(places.size() * places.size(), -1);
        m_legs.offRoad.resize(places.size());
        m_legs.isOutside.resize(places.size());
        m_legs.pieces = {std::vector<Location>(2 * places.size()), std::vector<i64>(2 * places.size())};
        std::iota(m_legs.pieces.ends.begin(), m_legs.pieces.ends.end(), 1);
    }

    RoadLegs fetchLegs()
    {
        while (!askForAllTables())
            m_block = halved(m_block, 1);
        for (int stop = 0; stop < m_count; ++stop) {
            while (!askForShapes(stop))
                m_waypoints = halved(m_waypoints, 2);
        }
        for (const auto& [ends, weight] : m_links)
            m_legs.links.push_back({ends.first, ends.second, weight});
        return std::move(m_legs);
    }

private:
    int halved(int size, int least) const
    {
        if (size <= least)
            throw InputError(m_server, 0, "the server finds even the smallest request too large.");
        return std::max(size / 2, least);
    }

    /// Returns false if the request was beyond the server's limits, which it does not publish.
    bool ask(const char* service, const std::vector<int>& stops, const std::string& options, const auto& use)
    {
        std::vector<std::string> coordinates;
        coordinates.reserve(stops.size());
        for (const int stop : stops)
            coordinates.push_back(
                fmt::format("{:.6f},{:.6f}", std::remainder(m_places[stop].x, 360), m_places[stop].y));
        const auto [status, body] = m_client.get(m_server, fmt::format("/{}/v1/{}/{}?generate_hints=false&{}", service,
                                                                       m_profile, joined(coordinates, ";"), options));
        if (status == 413 || status == 414)
            return false;
        if (!trimmed(body).starts_with('{'))
            throw InputError(m_server, 0,
                             fmt::format("this does not answer as an OSRM server does (status {}).", status));
        return readJson(body, m_server + ": the server's answer", [&](const StoredJson& json) {
            const std::string code = json.value("code", "");
            if (code == "Ok")
                use(json);
            else if (code != "TooBig" && code != "NoRoute")
                throw InputError(m_server, 0, "the server refuses: " + inQuotes(json.value("message", code)) + ".");
            return code != "TooBig";
        });
    }

    bool askForAllTables()
    {
        for (int rows = 0; rows < m_count; rows += m_block) {
            for (int columns = 0; columns < m_count; columns += m_block) {
                if (!askForTable(rows, columns))
                    return false;
            }
        }
        return true;
    }

    bool askForTable(int firstRow, int firstColumn)
    {
        const int rows = std::min(m_block, m_count - firstRow);
        const int columns = std::min(m_block, m_count - firstColumn);
        std::vector<int> stops(rows + columns);
        std::iota(stops.begin(), stops.begin() + rows, firstRow);
        std::iota(stops.begin() + rows, stops.end(), firstColumn);
        std::vector<int> numbers(stops.size());
        std::iota(numbers.begin(), numbers.end(), 0);
        const std::string options = fmt::format("annotations=duration,distance&sources={}&destinations={}",
                                                fmt::join(numbers.begin(), numbers.begin() + rows, ";"),
                                                fmt::join(numbers.begin() + rows, numbers.end(), ";"));
        return ask("table", stops, options, [&](const StoredJson& json) {
            const auto tenths = [](const StoredJson& value) {
                return value.is_null() ? -1 : int(std::clamp(std::round(10 * value.get<double>()), 0.0, 2e9));
            };
            for (int row = 0; row < rows; ++row) {
                const int from = firstRow + row;
                const Location onRoad = locationIn(json.at("sources").at(row).at("location"));
                m_legs.pieces.values[from] = m_legs.pieces.values[m_count + from] = onRoad;
                m_legs.offRoad[from] = float(metresBetween(m_places[from], onRoad.degrees()));
                for (int column = 0; column < columns; ++column) {
                    const i64 leg = i64(from) * m_count + firstColumn + column;
                    m_legs.deciseconds[leg] = tenths(json.at("durations").at(row).at(column));
                    m_legs.decimetres[leg] = tenths(json.at("distances").at(row).at(column));
                }
            }
        });
    }

    static Location locationIn(const StoredJson& pair)
    {
        return Location::of({pair.at(0).get<double>(), std::clamp(pair.at(1).get<double>(), -90.0, 90.0)});
    }

    /// Asking for every leg would take too long. These lead to the stop's neighbours and to a few far stops, and
    /// together they cover the roads that other legs take.
    bool askForShapes(int stop)
    {
        constexpr int neighbours = 10;
        constexpr int farStops = 5;
        std::vector<std::pair<int, int>> others;
        for (int other = 0; other < m_count; ++other) {
            const int there = m_legs.deciseconds[i64(stop) * m_count + other];
            if (other != stop && std::min(there, m_legs.deciseconds[i64(other) * m_count + stop]) >= 0)
                others.emplace_back(there, other);
        }
        std::ranges::sort(others);
        const int stride = std::max((int(others.size()) - neighbours) / farStops, 1);
        std::vector walk{stop};
        for (int rank = 0; rank < std::ssize(others); rank += rank < neighbours ? 1 : stride)
            walk.insert(walk.end(), {others[rank].second, stop});

        for (auto first = walk.begin(); walk.end() - first > 1;) {
            const std::vector part(first, first + std::min<i64>(m_waypoints, walk.end() - first));
            first += std::ssize(part) - 1;
            if (!ask("route", part, "overview=false&steps=true&geometries=geojson&continue_straight=false",
                     [&](const StoredJson& json) {
                         for (std::size_t leg = 1; leg < part.size(); ++leg)
                             learn(part[leg - 1], part[leg], json.at("routes").at(0).at("legs").at(leg - 1));
                     }))
                return false;
        }
        return true;
    }

    /// Each straight bit of road becomes a piece, which legs share.
    void learn(int from, int to, const StoredJson& leg)
    {
        u32 piece = from;
        for (const StoredJson& step : leg.at("steps")) {
            const double pace = std::clamp(
                step.at("duration").get<double>() / std::max(step.at("distance").get<double>(), 0.1), 0.0, 100.0);
            for (const StoredJson& pair : step.at("geometry").at("coordinates")) {
                const std::array ends{m_legs.pieces.values[piece], locationIn(pair)};
                if (ends[0] == ends[1])
                    continue;
                const auto [known, isNew] = m_pieces.emplace(ends, u32(m_legs.pieces.ends.size()));
                if (isNew) {
                    appendRow(m_legs.pieces, std::array{ends[1]});
                    m_legs.map.add(MapFeature::Street, ends);
                }
                m_links.emplace(std::pair(piece, known->second),
                                float(pace * metresBetween(ends[0].degrees(), ends[1].degrees())));
                piece = known->second;
            }
        }
        m_links.emplace(std::pair(piece, m_count + to), 0);
    }

    std::string m_server;
    const std::vector<Point>& m_places;
    int m_count;
    const char* m_profile;
    HttpClient m_client;
    int m_block =
        100; ///< The rows, and the columns, of one request. This is OSRM's own limit unless it is told another.
    int m_waypoints = 50;
    RoadLegs m_legs;
    std::map<std::array<Location, 2>, u32> m_pieces;
    std::map<std::pair<u32, u32>, float> m_links;
};

}

RoadLegs askOsrm(std::string server, const std::vector<Point>& places, TravelMode mode, double patienceSeconds)
{
    const Activity activity("Asking the server for the roads");
    while (server.ends_with('/'))
        server.pop_back();
    return OsrmClient(std::move(server), places, mode, patienceSeconds).fetchLegs();
}

}
