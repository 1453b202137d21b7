#pragma once

#include "gpu/tours/tour_problem.h"

namespace evoscope {

struct Partners {
    int first = -1;
    int second = -1;
};

/// Every kind of problem as the one kind that the algorithms know: the cheapest symmetric cycle through some nodes.
///
/// - A longest tour has negated costs.
/// - An open path has one more stop, free to reach from anywhere, and tied to the fixed ends.
/// - Asymmetric costs split each stop into an arrival and a departure, tied together.
///
/// A tie is an edge so cheap that no improvement removes it.
template <class Memory>
struct CostModel {
    Distances<Memory> distances;
    int stops = 0;
    int nodes = 0; ///< When stops are split, stop s departs from node s + stops.
    int sign = 1;
    Cost barrier = 0; ///< A tie costs minus this, and a forbidden edge plus this.
    Cost offset = 0;  ///< Turns a cycle's cost into that of its route.
    double costsPerUnit = 1;
    Array<Memory, Partners> ties; ///< Of each node; empty if there are none.
    int breadth = 0;
    Array<Memory, int> neighbours; ///< Each node's `breadth` cheapest, cheapest first.
    Array<Memory, Cost> neighbourCosts;

    static void fields(auto visit, auto&... self)
    {
        visit("distances", self.distances...);
        visit("stops", self.stops...);
        visit("nodes", self.nodes...);
        visit("sign", self.sign...);
        visit("barrier", self.barrier...);
        visit("offset", self.offset...);
        visit("costs_per_unit", self.costsPerUnit...);
        visit("ties", self.ties...);
        visit("breadth", self.breadth...);
        visit("neighbours", self.neighbours...);
        visit("neighbour_costs", self.neighbourCosts...);
    }

    EVO_SHARED bool isSplit() const { return nodes != stops; }
    EVO_SHARED double score(Cost cost) const { return double(sign * (cost + offset)) / costsPerUnit; }
};

EVO_SHARED inline Cost costOf(const CostModel<View>& model, int a, int b)
{
    if (model.ties.size > 0) {
        const Partners partners = model.ties[a];
        if (partners.first == b || partners.second == b)
            return -model.barrier;
        if (model.isSplit()) {
            if ((a < model.stops) == (b < model.stops))
                return model.barrier;
            if (a < b)
                exchange(a, b);
            a -= model.stops;
        }
    }
    if (greater(a, b) >= model.distances.cities || a == b)
        return 0;
    const Cost length = distance(model.distances, a, b);
    return model.sign > 0 ? length : -length;
}

/// Calls `work(site, cost)`, where site(node) loads what cost(site, site) needs. For plain cities in the plane, which
/// most problems are, the two have no branches, so that many distances can be under way at once.
template <class Work>
EVO_SHARED void withCosts(const CostModel<View>& model, Work work)
{
    const Distances<View>& distances = model.distances;
    if (distances.metric <= Metric::Ceiling && distances.heights.size == 0 && model.nodes == distances.cities &&
        model.ties.size == 0 && model.sign > 0) {
        const bool roundsUp = distances.metric == Metric::Ceiling;
        work([&](int node) { return distances.points[node]; },
             [&](Point a, Point b) { return planeDistance(a, b, roundsUp); });
    } else {
        work([](int node) { return node; }, [&](int a, int b) { return costOf(model, a, b); });
    }
}

int nodeCount(const TourProblem& problem);

/// Throws an InputError if the fixed edges and ends admit no route.
void requireFeasible(const TourProblem& problem);

/// It lists the neighbours on at most `threads` threads.
CostModel<Host> makeCostModel(const TourProblem& problem, int breadth, int threads = 1);

/// A cycle of nodes as a route of cities that begins at the problem's start, and the reverse.
std::vector<int> routeOf(const TourProblem& problem, Span<int> cycle);
std::vector<int> cycleOf(const TourProblem& problem, std::vector<int> route);

}
