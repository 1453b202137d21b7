#include "gpu/search/fronts.h"

#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"

// In lexicographic order, only earlier points can dominate a point, and its front is the one after the last of theirs.
// So the points are settled a tile at a time, and each tile then raises the fronts of all later points at once.
namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr int frontTile = 256;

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
    for (int settled = 0; settled + 1 < size; ++settled) {
        const Costs earlier = costs[settled];
        const int behind = fronts[settled] + 1;
        for (const int offset : team.share(size - settled - 1)) {
            const int later = settled + 1 + offset;
            fronts[later] = greater(fronts[later], earlier.coversRestOf(costs[later]) ? behind : 0);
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

/// The spans begin with the tile.
EVO_DEVICE void raiseLaterFront(int index, Span<Costs> costs, Span<int> fronts, const TileSummary* tile)
{
    const Costs own = costs[frontTile + index];
    int front = fronts[frontTile + index];
    if (!own.isValid() || front > tile->lastFront || !tile->lowest.coversRestOf(own))
        return;
    EVO_UNROLL_BY(16)
    for (int earlier = 0; earlier < frontTile; ++earlier)
        front = greater(front, int(Costs(costs[earlier]).coversRestOf(own)) * (fronts[earlier] + 1));
    fronts[frontTile + index] = front;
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
    for (i64 first = 0; first < count; first += frontTile) {
        const i64 size = std::min<i64>(frontTile, count - first);
        const Span<Costs> tile = view(m_sortedCosts).slice(first, size);
        forEachBlock<settleTile>(m_stream, {1, frontTile * (sizeof(Costs) + sizeof(int))}, tile,
                                 sorted.slice(first, size), m_summary.data());
        forEach<raiseLaterFront>(m_stream, count - first - size, tile, sorted.slice(first, size), m_summary.data());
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
