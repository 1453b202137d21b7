#include "app/families/roads/road_legs.h"

#include "app/families/roads/snapping.h"
#include "app/families/roads/turn_graph.h"
#include "gpu/core/activity.h"
#include "gpu/core/archive.h"

#include <atomic>
#include <boost/range/iterator_range.hpp>
#include <mutex>
#include <tbb/parallel_for.h>
#include <unordered_map>

namespace evoscope {
namespace {

struct LocationBox {
    i64 west = INT_MAX, east = INT_MIN, south = INT_MAX, north = INT_MIN;

    void include(Location place)
    {
        *this = {std::min<i64>(west, place.x), std::max<i64>(east, place.x), std::min<i64>(south, place.y),
                 std::max<i64>(north, place.y)};
    }
    bool meets(const LocationBox& other) const
    {
        return west <= other.east && other.west <= east && south <= other.north && other.south <= north;
    }

    static LocationBox around(const auto& places)
    {
        LocationBox box;
        for (const Location place : places)
            box.include(place);
        return box;
    }
};

/// What lies around the legs. Of a large area, only the more important lines and the larger areas are kept.
StreetMap mapAround(const StreetMap& whole, const std::vector<Location>& used)
{
    constexpr i64 mostPoints = 400'000;
    LocationBox box = LocationBox::around(used);
    const i64 margin = std::max({box.east - box.west, box.north - box.south, i64(100'000)}) / 2;
    box = {box.west - 2 * margin, box.east + 2 * margin, box.south - margin, box.north + margin};

    std::vector<std::pair<double, i64>> ranked;
    for (i64 index = 0; index < std::ssize(whole.features); ++index) {
        const LocationBox own = LocationBox::around(rowOf(view(whole.shapes), index));
        const auto feature = MapFeature(whole.features[index]);
        const double weight = feature == MapFeature::MainRoad ? 1000 : feature == MapFeature::Path ? 0.1 : 1;
        if (own.meets(box))
            ranked.emplace_back(-weight * double(own.east - own.west + own.north - own.south), index);
    }
    std::ranges::sort(ranked);
    StreetMap map;
    for (const auto& [importance, index] : ranked) {
        if (const Span<Location> shape = rowOf(view(whole.shapes), index);
            std::ssize(map.shapes.values) + shape.size <= mostPoints)
            map.add(MapFeature(whole.features[index]), shape);
    }
    return map;
}

class LegFinder {
public:
    LegFinder(const RoadNetwork& network, const std::vector<int>& stops, TravelMode mode, bool minimisesTime)
        : m_network(network), m_stops(stops), m_count(u32(stops.size())), m_graph(network, stops, mode, minimisesTime),
          m_isUsed(num_edges(m_graph.links))
    {
    }

    void fill(RoadLegs& legs)
    {
        legs.deciseconds.resize(std::size_t(m_count) * m_count, -1);
        legs.decimetres = legs.deciseconds;
        constexpr u32 stopsAtOnce = 32;
        for (u32 first = 0; first < m_count; first += stopsAtOnce) {
            throwIfCancelled();
            tbb::parallel_for(first, std::min(first + stopsAtOnce, m_count), [&](u32 from) { fillRow(legs, from); });
        }
        keepUsedPieces(legs);
    }

private:
    void fillRow(RoadLegs& legs, u32 from)
    {
        const ShortestPaths paths(m_graph.links, from, m_count, m_count);
        std::vector<std::array<double, 2>> sums(paths.weights.size(), {-1, -1});
        sums[from] = {0, 0};
        std::vector<u32> unknown;
        for (u32 to = 0; to < m_count; ++to) {
            if (!paths.reaches(m_count + to))
                continue;
            for (u32 vertex = m_count + to; sums[vertex][0] < 0; vertex = paths.previous[vertex])
                unknown.push_back(vertex);
            for (; !unknown.empty(); unknown.pop_back()) {
                const u32 vertex = unknown.back();
                const u32 before = paths.previous[vertex];
                const TurnCost& cost = m_graph.links[LinkGraph::edge_descriptor(before, paths.links[vertex])];
                sums[vertex] = {sums[before][0] + cost.seconds, sums[before][1] + cost.metres};
                m_isUsed[paths.links[vertex]].store(true, std::memory_order_relaxed);
            }
            const auto tenths = [&](int kind) { return int(std::min(std::round(10 * sums[m_count + to][kind]), 2e9)); };
            legs.deciseconds[std::size_t(from) * m_count + to] = tenths(0);
            legs.decimetres[std::size_t(from) * m_count + to] = tenths(1);
        }
    }

    void keepUsedPieces(RoadLegs& legs) const
    {
        std::unordered_map<u32, u32> kept;
        for (u32 end = 0; end < 2 * m_count; ++end) {
            kept[end] = end;
            appendRow(legs.pieces, std::array{m_network.nodes[m_stops[end % m_count]].place});
        }
        const auto pieceOf = [&](u32 vertex) {
            const auto [known, isNew] = kept.try_emplace(vertex, u32(kept.size()));
            if (isNew) {
                const RoadArc& arc = m_graph.arcs[vertex - 2 * m_count];
                for (int step = arc.from; step != arc.to;) // The piece before it has its first point.
                    legs.pieces.values.push_back(
                        m_network.nodes[m_network.paths.values[step += arc.to > arc.from ? 1 : -1]].place);
                legs.pieces.ends.push_back(std::ssize(legs.pieces.values));
            }
            return known->second;
        };
        for (const auto link : boost::make_iterator_range(edges(m_graph.links))) {
            if (m_isUsed[link.idx])
                legs.links.push_back(
                    {pieceOf(link.src), pieceOf(target(link, m_graph.links)), m_graph.links[link].weight});
        }
    }

    const RoadNetwork& m_network;
    const std::vector<int>& m_stops;
    u32 m_count;
    TurnGraph m_graph;
    std::vector<std::atomic<bool>> m_isUsed; ///< By link.
};

/// Any thread may ask it.
class PathFinder {
public:
    PathFinder(Ragged<Host, Location> pieces, const std::vector<PieceLink>& links, std::vector<Point> places)
        : m_pieces(std::move(pieces)), m_places(std::move(places))
    {
        std::vector<std::pair<u32, u32>> ends;
        std::vector<TurnCost> costs;
        for (const PieceLink& link : links) {
            requireSound(std::max(link.from, link.to) < m_pieces.ends.size() && link.weight >= 0 && link.weight < 1e30f,
                         "the roads' links");
            ends.emplace_back(link.from, link.to);
            costs.push_back({link.weight});
        }
        m_graph = LinkGraph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), costs.begin(),
                            m_pieces.ends.size());
    }

    std::vector<Point> between(int from, int to)
    {
        const std::lock_guard lock(m_mutex);
        if (m_known.size() > 50'000)
            m_known.clear();
        std::vector<Point>& path = m_known[i64(from) << 32 | to];
        if (!path.empty())
            return path;
        const auto arrival = u32(m_places.size() + to);
        const ShortestPaths paths(m_graph, from, arrival, 1);
        path = {m_places[to]};
        for (u32 piece = arrival; paths.reaches(arrival); piece = paths.previous[piece]) {
            const Span<Location> shape = rowOf(view(m_pieces), piece);
            for (i64 point = shape.size; point-- > 0;)
                path.push_back(shape[point].degrees());
            if (piece == u32(from))
                break;
        }
        path.push_back(m_places[from]);
        std::ranges::reverse(path);
        return path;
    }

private:
    Ragged<Host, Location> m_pieces;
    std::vector<Point> m_places;
    LinkGraph m_graph;
    std::mutex m_mutex;
    std::unordered_map<i64, std::vector<Point>> m_known;
};

}

RoadLegs findLegs(RoadNetwork network, const std::vector<Point>& places, TravelMode mode, bool minimisesTime)
{
    const Activity activity("Finding the ways between the stops");
    LocationBox extent;
    for (const RoadNode& node : network.nodes)
        extent.include(node.place);
    const std::vector<int> stops = snapToRoads(network, places, mode);
    RoadLegs legs;
    for (std::size_t stop = 0; stop < stops.size(); ++stop) {
        legs.offRoad.push_back(float(metresBetween(places[stop], network.nodes[stops[stop]].place.degrees())));
        legs.isOutside.push_back(u8(!extent.meets(LocationBox::around(std::array{Location::of(places[stop])}))));
    }
    LegFinder(network, stops, mode, minimisesTime).fill(legs);
    legs.map = mapAround(network.map, legs.pieces.values);
    return legs;
}

Travel travelAlong(RoadLegs legs, const std::vector<Point>& places)
{
    const std::size_t count = places.size();
    requireSound(
        legs.deciseconds.size() == count * count && legs.decimetres.size() == count * count && isSound(legs.pieces) &&
            legs.pieces.ends.size() >= 2 * count && isSound(legs.map.shapes) &&
            legs.map.features.size() == legs.map.shapes.ends.size() &&
            std::ranges::all_of(legs.map.features, [](u8 feature) { return feature <= u8(MapFeature::MainRoad); }),
        "the roads");
    const auto finder = std::make_shared<PathFinder>(std::move(legs.pieces), legs.links, places);
    return {.leg =
                [count, deciseconds = std::move(legs.deciseconds), decimetres = std::move(legs.decimetres)](int from,
                                                                                                            int to) {
                    const std::size_t leg = from * count + to;
                    return std::min(deciseconds[leg], decimetres[leg]) < 0
                               ? Leg{INFINITY, INFINITY}
                               : Leg{decimetres[leg] / 1e4, deciseconds[leg] / 600.0};
                },
            .path = [finder](int from, int to) { return finder->between(from, to); },
            .unit = "km",
            .hasTimes = true,
            .map = std::move(legs.map)};
}

}
