#include "gpu/search/fronts.h"

#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"

#include <algorithm>

// In lexicographic order, only earlier points can dominate a point, and its front is the one after the last of theirs.
// So the points are settled a tile at a time, and each tile then raises the fronts of all later points at once.
namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr int frontTile = 256;
constexpr int frontGroup = 32;

/// How many threads share a later point's comparisons with a tile.
constexpr int partsOfTile = Warp::size() > 1 ? frontTile / frontGroup : 1;

/// The first front that comes after all of `count` points that dominate this one.
template <int count>
EVO_DEVICE int frontAfter(const Costs* costs, const int* fronts, Costs own)
{
    int front = 0;
    EVO_UNROLL_BY(32)
    for (int earlier = 0; earlier < count; ++earlier)
        front = greater(front, int(Costs(costs[earlier]).coversRestOf(own)) * (fronts[earlier] + 1));
    return front;
}

/// One after the other. A warp's barrier is far cheaper than a block's.
EVO_DEVICE void settleGroup(const Costs* costs, int* fronts, int size)
{
    for (int settled = 0; settled + 1 < size; ++settled) {
        for (const int later : Warp::share(size)) {
            if (later > settled)
                fronts[later] = greater(fronts[later], frontAfter<1>(costs + settled, fronts + settled, costs[later]));
        }
        Warp::sync();
    }
}

/// Sorting is stable, so ties keep the order of the objective after this one.
EVO_DEVICE void enterObjective(int place, const Fronts& all, int objective, bool isLast, Span<u32> keys)
{
    const int point = all.orderBy(objective)[place] = isLast ? place : all.orderBy(objective + 1)[place];
    keys[place] = descendingKey(-all.costs[point].values[objective]);
}

EVO_DEVICE void lineUp(int place, const Fronts& all, Span<Costs> sorted, Span<int> fronts)
{
    sorted[place] = all.costs[all.orders[place]];
    fronts[place] = 0;
}

EVO_DEVICE void settleTile(const Block& team, int, Span<Costs> points, Span<int> stored, TileSummary* summary)
{
    const auto size = int(points.size);
    Arena scratch = team.scratch();
    Costs* const costs = scratch.take<Costs>(frontTile);
    int* const fronts = scratch.take<int>(frontTile);
    copyTogether(team, points, costs);
    copyTogether(team, stored, fronts);
    team.sync();
    for (int first = 0; first < size; first += frontGroup) {
        if (team.rank() < Warp::size())
            settleGroup(costs + first, fronts + first, lesser(frontGroup, size - first));
        team.sync();
        for (const int offset : team.share(size - first - frontGroup)) {
            const int later = first + frontGroup + offset;
            fronts[later] = greater(fronts[later], frontAfter<frontGroup>(costs + first, fronts + first, costs[later]));
        }
        team.sync();
    }

    TileSummary found{{{INFINITY, INFINITY, INFINITY, INFINITY}}, 0};
    for (const int point : team.share(size)) {
        stored[point] = fronts[point];
        found.lastFront = greater(found.lastFront, fronts[point]);
        for (int objective = 1; objective < VarietyMeasures::most; ++objective)
            found.lowest.values[objective] = lesser(found.lowest.values[objective], costs[point].values[objective]);
    }
    found.lastFront = -team.min(-found.lastFront);
    for (int objective = 1; objective < VarietyMeasures::most; ++objective)
        found.lowest.values[objective] = team.min(found.lowest.values[objective]);
    if (team.leads())
        *summary = found;
}

/// `costs` and `fronts` begin with the tile.
EVO_DEVICE void raiseLaterFront(int index, const Costs* costs, int* fronts, int laterCount, const TileSummary* tile)
{
    constexpr int each = frontTile / partsOfTile;
    const int later = frontTile + index % laterCount;
    const int first = index / laterCount * each;
    const Costs own = costs[later];
    if (own.isValid() && fronts[later] <= tile->lastFront && tile->lowest.coversRestOf(own))
        raiseTo(fronts[later], frontAfter<each>(costs + first, fronts + first, own));
}

/// With two objectives, a front dominates a point if its latest member does. That needs only a search, which on a CPU
/// is far quicker than the tiles.
void settleInPlane(Span<Costs> costs, Span<int> fronts)
{
    std::vector<float> latest; // Of each front. They ascend.
    for (i64 point = 0; point < costs.size; ++point) {
        const float cost = costs[point].values[1];
        fronts[point] = int(std::ranges::upper_bound(latest, cost) - latest.begin());
        (fronts[point] == std::ssize(latest) ? latest.emplace_back() : latest[fronts[point]]) = cost;
    }
}

EVO_DEVICE void noteFront(int place, const Fronts& all, Span<int> fronts)
{
    const int point = all.orders[place];
    all.fronts[point] = all.costs[point].isValid() ? fronts[place] : int(fronts.size);
    all.crowding[point] = 0;
}

EVO_DEVICE void enterFront(int place, const Fronts& all, int objective, Span<u32> keys, Span<int> points)
{
    points[place] = all.orderBy(objective)[place];
    keys[place] = all.fronts[points[place]];
}

/// `points` are front by front, and within each in the order of this objective.
EVO_DEVICE void addCrowding(int place, const Fronts& all, int objective, Span<u32> fronts, Span<int> points)
{
    constexpr float atEnd = 1e30f;
    const auto costAt = [&](int other) { return double(all.costs[points[other]].values[objective]); };
    const int first = firstWhere(place, [&](int other) { return fronts[other] == fronts[place]; });
    const int last = firstWhere(int(fronts.size), [&](int other) { return fronts[other] > fronts[place]; }) - 1;
    const double range = costAt(last) - costAt(first);
    if (place == first || place == last)
        all.crowding[points[place]] = atEnd;
    else if (range > 0)
        all.crowding[points[place]] += float((costAt(place + 1) - costAt(place - 1)) / range);
}

}

FrontSorter::FrontSorter(Stream& stream, int mostPoints, int objectives)
    : m_stream(stream), m_objectives(objectives), m_fronts(stream, mostPoints), m_crowding(stream, mostPoints),
      m_orders(stream, i64(mostPoints) * objectives), m_keys(stream, mostPoints), m_sortedCosts(stream, mostPoints),
      m_sorted(stream, mostPoints), m_summary(stream, 1)
{
}

Fronts FrontSorter::sort(Span<Costs> costs)
{
    const i64 count = costs.size;
    const Fronts all{costs, view(m_fronts), view(m_crowding), view(m_orders)};
    const Span<u32> keys = view(m_keys).slice(0, count);
    const Span<int> sorted = view(m_sorted).slice(0, count);
    for (int objective = m_objectives - 1; objective >= 0; --objective) {
        forEach<enterObjective>(m_stream, count, all, objective, objective == m_objectives - 1, keys);
        sortByKeyAsync(m_stream, keys, all.orderBy(objective));
    }

    forEach<lineUp>(m_stream, count, all, view(m_sortedCosts), sorted);
    const bool isInPlane = m_objectives == 2 && !m_stream.device().isGpu();
    if (isInPlane)
        settleInPlane(view(m_sortedCosts).slice(0, count), sorted);
    for (i64 first = 0; first < count && !isInPlane; first += frontTile) {
        const i64 size = std::min<i64>(frontTile, count - first);
        const Span<Costs> tile = view(m_sortedCosts).slice(first, size);
        forEachBlock<settleTile>(m_stream, {1, frontTile * (sizeof(Costs) + sizeof(int))}, tile,
                                 sorted.slice(first, size), m_summary.data());
        const auto later = int(count - first - size);
        forEach<raiseLaterFront>(m_stream, i64(later) * partsOfTile, tile.data, sorted.data + first, later,
                                 m_summary.data());
    }
    forEach<noteFront>(m_stream, count, all, sorted);

    for (int objective = 0; objective < m_objectives; ++objective) {
        forEach<enterFront>(m_stream, count, all, objective, keys, sorted);
        sortByKeyAsync(m_stream, keys, sorted);
        forEach<addCrowding>(m_stream, count, all, objective, keys, sorted);
    }
    return all;
}

}
