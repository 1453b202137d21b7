#include "gpu/tours/cost_model.h"

#include "gpu/core/errors.h"
#include "gpu/tours/neighbours.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

using Edges = std::vector<std::pair<int, int>>;

int stopCount(const TourProblem& problem)
{
    return problem.size() + problem.isOpen;
}

/// Between stops, in the direction of travel. Two stops have only one cycle, which needs no help.
Edges requiredLegs(const TourProblem& problem)
{
    if (stopCount(problem) <= 2)
        return {};
    Edges legs = problem.fixedEdges;
    if (problem.isOpen && problem.start)
        legs.emplace_back(problem.size(), *problem.start);
    if (problem.isOpen && problem.end)
        legs.emplace_back(*problem.end, problem.size());
    return legs;
}

void tie(CostModel<Host>& model, int a, int b)
{
    model.ties.resize(model.nodes);
    (model.ties[a].first < 0 ? model.ties[a].first : model.ties[a].second) = b;
    (model.ties[b].first < 0 ? model.ties[b].first : model.ties[b].second) = a;
    model.offset += model.barrier;
}

}

int nodeCount(const TourProblem& problem)
{
    const int stops = stopCount(problem);
    return problem.isAsymmetric && stops > 2 ? 2 * stops : stops;
}

void requireFeasible(const TourProblem& problem)
{
    const int stops = stopCount(problem);
    std::vector<int> departures(stops);
    std::vector<int> arrivals(stops);
    std::vector<int> otherEnd(stops); // Of the chain of legs that a stop is an end of.
    std::iota(otherEnd.begin(), otherEnd.end(), 0);
    for (const auto& [from, to] : requiredLegs(problem)) {
        ++departures[from];
        ++arrivals[to];
        for (const int stop : {from, to}) {
            if (departures[stop] + arrivals[stop] > 2 ||
                (problem.isAsymmetric && std::max(departures[stop], arrivals[stop]) > 1))
                throw InputError(fmt::format("Stop {} has more fixed edges than a route can use.", stop + 1));
        }
        const int head = otherEnd[from];
        const int tail = otherEnd[to];
        if (head == to)
            throw InputError(fmt::format("The fixed edges close a loop at stop {}.", std::min(from, to) + 1));
        otherEnd[head] = tail;
        otherEnd[tail] = head;
    }
}

CostModel<Host> makeCostModel(const TourProblem& problem, int breadth, int threads)
{
    requireFeasible(problem);
    CostModel<Host> model{.distances = problem.distances,
                          .stops = stopCount(problem),
                          .nodes = nodeCount(problem),
                          .sign = problem.maximize ? -1 : 1,
                          .barrier = 8 * Cost(problem.costBound() + 1),
                          .costsPerUnit = problem.costsPerUnit};

    if (problem.maximize && problem.forbiddenCost)
        std::ranges::replace(model.distances.matrix, *problem.forbiddenCost, -*problem.forbiddenCost);

    const int toDeparture = model.nodes - model.stops;
    for (int stop = 0; stop < toDeparture; ++stop)
        tie(model, stop, stop + toDeparture);
    for (const auto& [from, to] : requiredLegs(problem)) {
        tie(model, from + toDeparture, to);
        if (std::max(from, to) < problem.size())
            model.offset += model.sign * distance(view(model.distances), from, to);
    }
    listNeighbours(model, breadth, threads);
    return model;
}

std::vector<int> routeOf(const TourProblem& problem, Span<int> cycle)
{
    const int stops = stopCount(problem);
    const int first = problem.isOpen ? problem.size() : problem.start.value_or(0);
    std::vector<int> route(cycle.begin(), cycle.end());
    std::ranges::rotate(route, std::ranges::find(route, first));

    bool isBackwards = route[1 % route.size()] > route.back();
    if (cycle.size > stops)
        isBackwards = route[1] != first + stops;
    else if (problem.isOpen && (problem.start || problem.end))
        isBackwards = problem.start ? route[1] != problem.start : route.back() != problem.end;
    if (isBackwards)
        std::reverse(route.begin() + 1, route.end());
    std::erase_if(route, [&](int node) { return node >= problem.size(); });
    if (!problem.groups.empty() && !problem.isOpen && !problem.start) {
        const auto groupOf = [&](int city) { return problem.groups[city]; };
        if (const auto last = std::ranges::adjacent_find(route, std::not_equal_to(), groupOf); last != route.end())
            std::ranges::rotate(route, last + 1);
    }
    return route;
}

std::vector<int> cycleOf(const TourProblem& problem, std::vector<int> route)
{
    const int stops = stopCount(problem);
    if (problem.isOpen)
        route.push_back(problem.size());
    if (nodeCount(problem) == stops)
        return route;
    std::vector<int> cycle;
    for (const int stop : route)
        cycle.insert(cycle.end(), {stop, stop + stops});
    return cycle;
}

}
