#pragma once

#include "gpu/core/team.h"
#include "gpu/tours/cost_model.h"

namespace evoscope {

/// A cycle as an array of nodes, and that array's inverse.
struct Tour {
    int* order;
    int* position;
    int size;

    /// For an index within one lap of the array.
    EVO_SHARED int wrap(int index) const { return index < 0 ? index + size : index >= size ? index - size : index; }
    EVO_SHARED int at(int index) const { return order[wrap(index)]; }
    EVO_SHARED int beside(int node, int direction) const { return at(position[node] + direction); }

    EVO_SHARED bool joins(int a, int b) const
    {
        const int apart = abs(position[a] - position[b]);
        return apart == 1 || apart == size - 1;
    }

    EVO_SHARED void place(int node, int index) const
    {
        order[index] = node;
        position[node] = index;
    }
};

template <class Memory>
struct Tours {
    int nodes = 0;
    Array<Memory, int> orders;
    Array<Memory, int> positions;
    Array<Memory, Cost> costs;

    static void fields(auto visit, auto&... self)
    {
        visit("nodes", self.nodes...);
        visit("orders", self.orders...);
        visit("positions", self.positions...);
        visit("costs", self.costs...);
    }

    EVO_SHARED Tour operator[](i64 index) const { return {&orders[index * nodes], &positions[index * nodes], nodes}; }
};

inline Tours<Device> makeTours(Stream& stream, i64 count, int nodes)
{
    return {nodes, {stream, count * nodes}, {stream, count * nodes}, {stream, count}};
}

inline namespace EVO_BACKEND {

/// Reverses `length` nodes from index `first` on, around the end of the array if need be.
template <class Team>
    requires(Team::size() == 1)
EVO_DEVICE void reverse(const Team&, const Tour tour, int first, int length)
{
    int last = tour.wrap(first + length - 1);
    for (int pairs = length / 2; pairs > 0;) {
        const int unbroken = lesser(pairs, lesser(tour.size - first, last + 1));
        for (int k = 0; k < unbroken; ++k) {
            const int node = tour.order[first + k];
            tour.place(tour.order[last - k], first + k);
            tour.place(node, last - k);
        }
        first = tour.wrap(first + unbroken);
        last = tour.wrap(last - unbroken);
        pairs -= unbroken;
    }
}

template <class Team>
    requires(Team::size() > 1)
EVO_DEVICE void reverse(const Team& team, const Tour& tour, int first, int length)
{
    team.sync();
    constexpr int batch = 8; // A GPU lane has many loads under way before it needs the first.
    for (int start = team.rank(); start < length / 2; start += batch * team.size()) {
        int left[batch];
        int right[batch];
        EVO_UNROLL
        for (int k = 0; k < batch; ++k) {
            if (const int i = start + k * team.size(); i < length / 2) {
                left[k] = tour.at(first + i);
                right[k] = tour.at(first + length - 1 - i);
            }
        }
        EVO_UNROLL
        for (int k = 0; k < batch; ++k) {
            if (const int i = start + k * team.size(); i < length / 2) {
                tour.place(right[k], tour.wrap(first + i));
                tour.place(left[k], tour.wrap(first + length - 1 - i));
            }
        }
    }
    team.sync();
}

template <class Team>
EVO_DEVICE Cost costOf(const Team& team, const CostModel<View>& model, const Tour& tour)
{
    Cost cost = 0;
    for (const int i : team.share(tour.size))
        cost += costOf(model, tour.order[i], tour.at(i + 1));
    return team.sum(cost);
}

/// Calls `visit` for each node of the chain of ties that starts at `node`.
EVO_DEVICE inline void followTies(const CostModel<View>& model, int node, auto visit)
{
    for (int previous = -1; node >= 0;) {
        visit(node);
        const Partners partners = model.ties[node];
        const int next = partners.first == previous ? partners.second : partners.first;
        previous = node;
        node = next;
    }
}

/// Makes a tour hold every tie, by gathering each chain of tied nodes at the end that comes first.
template <class Team>
EVO_DEVICE void honourTies(const Team& team, const CostModel<View>& model, const Tour& tour, int* spare)
{
    if (model.ties.size == 0)
        return;
    int written = 0;
    for (int first = 0; first < tour.size; first += team.size()) {
        const int index = first + team.rank();
        int length = 0;
        if (index < tour.size && model.ties[tour.order[index]].second < 0) {
            int last = 0;
            followTies(model, tour.order[index], [&](int node) { last = node, ++length; });
            if (model.isSplit() ? last < model.stops : tour.position[last] < index)
                length = 0;
        }
        const Scan scan = team.scan(length);
        int* next = spare + written + scan.before;
        if (length > 0)
            followTies(model, tour.order[index], [&](int node) { *next++ = node; });
        written += scan.total;
    }
    team.sync();
    for (const int i : team.share(tour.size))
        tour.place(spare[i], i);
    team.sync();
}

}
}
