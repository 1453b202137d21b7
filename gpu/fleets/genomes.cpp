#include "gpu/fleets/genomes.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace evoscope {

PlanGenomes<Host> genomesOf(const FleetPlan& plan, int count, const FleetProblem& problem,
                            const FleetModel<Host>& model)
{
    std::vector<u16> nodeOf(problem.size());
    for (u16 node = 0; const int site : model.sites)
        nodeOf[site] = node++;
    std::vector<StopGene> stops(model.stops.size());
    std::vector<RouteGene> routes(model.routes);
    for (u16 index = 0; const FleetRoute& route : plan) {
        routes[index].type = problem.vehicles[route.vehicle];
        for (const int stop : route.stops | std::views::reverse)
            stops[nodeOf[stop]] = {u16(std::exchange(routes[index].first, nodeOf[stop])), index};
        ++index;
    }

    PlanGenomes<Host> genomes{.totals = std::vector<PlanTotals>(count)};
    for (int copy = 0; copy < count; ++copy) {
        genomes.stops.insert(genomes.stops.end(), stops.begin(), stops.end());
        genomes.routes.insert(genomes.routes.end(), routes.begin(), routes.end());
    }
    return genomes;
}

FleetPlan planOf(const PlanGenome& genome, const FleetProblem& problem, const FleetModel<Host>& model)
{
    std::vector<std::multimap<double, std::vector<int>>> byTypeAndBearing(problem.types.size());
    for (const RouteGene& route : Span<RouteGene>{genome.routes, model.routes}) {
        if (!route.isUsed())
            continue;
        const Point depot = problem.sites[problem.types[route.type].start].place;
        std::vector<int> stops;
        Point away;
        for (int stop = route.first; stop != absent; stop = genome.stops[stop].next) {
            const Point place = problem.sites[stops.emplace_back(model.sites[stop])].place;
            away = {away.x + place.x - depot.x, away.y + place.y - depot.y};
        }
        byTypeAndBearing[route.type].emplace(std::atan2(-away.x, -away.y), std::move(stops));
    }

    FleetPlan plan;
    for (int vehicle = 0; vehicle < std::ssize(problem.vehicles); ++vehicle) {
        if (auto& waiting = byTypeAndBearing[problem.vehicles[vehicle]]; !waiting.empty())
            plan.push_back({vehicle, std::move(waiting.extract(waiting.begin()).mapped())});
    }
    return plan;
}

bool isWellFormed(const PlanGenome& genome, const FleetModel<Host>& model)
{
    const int stops = int(model.stops.size());
    std::vector<int> used(model.types.size());
    std::vector<int> routeOf(stops, absent);
    for (int index = 0; index < model.routes; ++index) {
        const RouteGene& route = genome.routes[index];
        if (route.type < 0 || route.type >= std::ssize(used) ||
            (route.isUsed() && ++used[route.type] > model.types[route.type].count))
            return false;
        for (int stop = route.first; stop != absent; stop = genome.stops[stop].next) {
            if (stop < 0 || stop >= stops || std::exchange(routeOf[stop], index) != absent)
                return false;
        }
    }
    return std::ranges::equal(routeOf, Span<StopGene>{genome.stops, stops}, {}, {}, &StopGene::route);
}

}
