#pragma once

#include "gpu/core/random.h"
#include "gpu/tours/tours.h"

// The textbook's crossovers and mutations of a path. All lanes of a team draw the same random numbers.
namespace evoscope::inline EVO_BACKEND {

struct Stretch {
    int first;
    int length;

    EVO_DEVICE bool holds(int index) const { return index >= first && index < first + length; }
};

EVO_DEVICE inline Stretch randomStretch(int size, Random& random)
{
    const int a = random.below(size);
    const int b = random.below(size);
    return {lesser(a, b), abs(a - b) + 1};
}

/// The child has `kept` of a in place, and the other nodes in the order in which b visits them after it.
EVO_DEVICE inline void orderCrossover(const Warp& team, const Tour& a, const Tour& b, Stretch kept, const Tour& child)
{
    for (const int i : team.share(kept.length))
        child.place(a.order[kept.first + i], kept.first + i);
    const int after = kept.first + kept.length;
    const int from = b.position[a.order[after - 1]];
    compact(
        team, b.size, [&](int i) { return !kept.holds(a.position[b.at(from + i)]); },
        [&](int i, int place) { child.place(b.at(from + i), child.wrap(after + place)); });
}

/// The child has `kept` of a in place, and elsewhere b's nodes, mapped through the stretch where they would repeat.
EVO_DEVICE inline void mappedCrossover(const Warp& team, const Tour& a, const Tour& b, Stretch kept, const Tour& child)
{
    for (const int i : team.share(child.size)) {
        int node = kept.holds(i) ? a.order[i] : b.order[i];
        while (!kept.holds(i) && kept.holds(a.position[node]))
            node = b.order[a.position[node]];
        child.place(node, i);
    }
    team.sync();
}

EVO_DEVICE inline void invert(const Warp& team, const Tour& tour, Stretch stretch)
{
    reverse(team, tour, stretch.first, stretch.length);
}

/// Exchanges the stretch's first node with its last.
EVO_DEVICE inline void swapEnds(const Warp& team, const Tour& tour, Stretch stretch)
{
    if (team.leads()) {
        const int last = stretch.first + stretch.length - 1;
        const int node = tour.order[stretch.first];
        tour.place(tour.order[last], stretch.first);
        tour.place(node, last);
    }
    team.sync();
}

/// Moves the stretch's first `count` nodes behind its last.
EVO_DEVICE inline void insertBehind(const Warp& team, const Tour& tour, Stretch stretch, int count)
{
    reverse(team, tour, stretch.first, count);
    reverse(team, tour, stretch.first + count, stretch.length - count);
    reverse(team, tour, stretch.first, stretch.length);
}

}
