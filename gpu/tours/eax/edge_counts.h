#pragma once

#include "gpu/tours/tours.h"

namespace evoscope {

/// How many tours of the population hold each edge. Only edges to a listed neighbour have a counter; the rare others
/// are counted on demand, so memory grows with the cities alone.
template <class Memory>
struct EdgeCounts {
    static constexpr double scale = 0x1p40;

    Array<Memory, int> counts;    ///< Beside CostModel::neighbours.
    Array<Memory, i64> entropies; ///< -(f/P) ln(f/P) for each count f, times `scale`, so that sums are exact.
    Array<Memory, i64> total;     ///< The entropy of the edges that have a counter.

    static void fields(auto visit, auto&... self)
    {
        visit("counts", self.counts...);
        visit("entropies", self.entropies...);
        visit("total", self.total...);
    }
};

inline EdgeCounts<Device> makeEdgeCounts(Stream& stream, const CostModel<View>& model, int population)
{
    std::vector<i64> entropies(population + 1);
    for (int count = 1; count < population; ++count) {
        const double share = double(count) / population;
        entropies[count] = std::llround(-share * std::log(share) * EdgeCounts<Host>::scale);
    }
    return {{stream, model.neighbours.size}, upload(entropies, stream), {stream, 1}};
}

inline namespace EVO_BACKEND {

/// Null if the edge has none.
EVO_DEVICE inline int* counterOf(const EdgeCounts<View>& edges, const CostModel<View>& model, int a, int b)
{
    if (a > b)
        exchange(a, b);
    for (int turn = 0; turn < 2; ++turn, exchange(a, b)) {
        const i64 list = i64(a) * model.breadth;
        for (int k = 0; k < model.breadth; ++k) {
            if (model.neighbours[list + k] == b)
                return &edges.counts[list + k];
        }
    }
    return nullptr;
}

/// How much the population's entropy would fall if one tour gained (+1) or lost (-1) this edge.
EVO_DEVICE inline i64 entropyLoss(const EdgeCounts<View>& edges, const CostModel<View>& model, const Tours<View>& tours,
                                  int a, int b, int change)
{
    int count = 0;
    if (const int* counter = counterOf(edges, model, a, b)) {
        count = *counter;
    } else {
        for (int index = 0; index < tours.costs.size; ++index)
            count += tours[index].joins(a, b);
    }
    return edges.entropies[count] - edges.entropies[count + change];
}

/// Returns the change of entropy. Those of all changes to an edge add up alike, in whatever order they land.
EVO_DEVICE inline i64 changeCount(const EdgeCounts<View>& edges, const CostModel<View>& model, int a, int b, int change)
{
    int* const counter = counterOf(edges, model, a, b);
    if (!counter)
        return 0;
    const int before = fetchAdd(*counter, change);
    return edges.entropies[before + change] - edges.entropies[before];
}

}
}
