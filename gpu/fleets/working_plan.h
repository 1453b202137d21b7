#pragma once

// A plan while a block works on it: doubly linked routes, with all that makes an insertion quick to judge.

#include "gpu/core/team.h"
#include "gpu/fleets/genomes.h"

namespace evoscope::inline EVO_BACKEND {

struct alignas(16) StopLink {
    u16 beside[2]; ///< A stop or a depot.
    u16 route;
    int legs[2];
};

/// Of the part of a route on one side of a stop, with the stop itself.
struct alignas(8) RouteClock {
    int time; ///< When the stop is left at the earliest, or for side 1, is begun at the latest.
    int busy; ///< The driving and service. It is kept only where durations are limited.
};

struct alignas(16) RouteState {
    int room[mostMeasures]; ///< The capacity that is left.
    int rate;
    i64 distance;
    int finish[2]; ///< The earliest end, and the latest departure.
    u16 ends[2];   ///< The first and the last stop.
    int count;
    int type;
    int pinned; ///< How many of its stops must stay with its vehicle.

    EVO_DEVICE bool hasRoomFor(const StopFacts& stop) const
    {
        return ((room[0] - stop.demand[0]) | (room[1] - stop.demand[1]) | (room[2] - stop.demand[2])) >= 0 &&
               (stop.pinnedType == 0 || stop.pinnedType == type + 1);
    }

    EVO_DEVICE bool isOverloaded() const { return (room[0] | room[1] | room[2]) < 0; }

    /// `sign` is 1 for a stop that joins, and -1 for one that leaves.
    EVO_DEVICE void carry(const StopFacts& stop, int sign)
    {
        count += sign;
        pinned += stop.pinnedType > 0 ? sign : 0;
        for (int measure = 0; measure < mostMeasures; ++measure)
            room[measure] -= sign * stop.demand[measure];
    }
};

EVO_DEVICE inline RouteState emptyRoute(const FleetModel<View>& model, int type)
{
    const TypeFacts& facts = model.types[type];
    return {.room = {facts.capacity[0], facts.capacity[1], facts.capacity[2]},
            .rate = facts.rate,
            .finish = {-beyondReach, -beyondReach},
            .type = type};
}

EVO_DEVICE inline i64 routeCost(const FleetModel<View>& model, const RouteState& route)
{
    return route.count == 0 ? 0 : model.types[route.type].fixedCost + route.distance * route.rate;
}

/// The clock after driving to a stop and serving it. It stops short of overflowing.
EVO_DEVICE inline RouteClock afterServing(const FleetModel<View>& model, RouteClock clock, int travel, int stop,
                                          int side)
{
    const StopFacts& facts = model.stops[stop];
    return {lesser(greater(clock.time + travel, facts.opens[side]) + facts.service, 2 * beyondReach),
            model.limitsDuration ? lesser(clock.busy + travel + facts.service, beyondReach) : 0};
}

struct RouteDrive {
    bool isPassable = true; ///< Every leg has a road, and every window and the shift are kept.
    int finish = 0;
    int busy = 0;
};

/// Follows a whole route from one side, and hands each stop's clock to `note`. `linkOf` gives a stop's link.
template <bool isTimed>
EVO_DEVICE RouteDrive driveRoute(const FleetModel<View>& model, const RouteState& route, int side, auto linkOf,
                                 auto note)
{
    const TypeFacts& type = model.types[route.type];
    RouteDrive drive;
    RouteClock clock{type.opens[side], 0};
    for (int stop = route.ends[side], left = route.count; left > 0; --left) {
        const StopLink& link = linkOf(stop);
        drive.isPassable &= greater(link.legs[0], link.legs[1]) < beyondReach;
        if constexpr (isTimed) {
            clock = afterServing(model, clock, model.travelTime(stop, side, link.beside[side], link.legs[side]), stop,
                                 side);
            drive.isPassable &= clock.time + model.stops[stop].opens[1 - side] <= 0;
            note(stop, clock);
            if (left == 1) {
                const int travel = model.travelTime(stop, 1 - side, link.beside[1 - side], link.legs[1 - side]);
                drive.finish = clock.time + travel;
                drive.busy = clock.busy + travel;
                drive.isPassable &= drive.finish + type.opens[1 - side] <= 0;
            }
        }
        stop = link.beside[1 - side];
    }
    return drive;
}

/// Whether a route keeps every limit but its capacity, whatever the clocks say.
template <bool isTimed>
EVO_DEVICE bool isDrivable(const FleetModel<View>& model, const RouteState& route, auto linkOf)
{
    const TypeFacts& type = model.types[route.type];
    if (route.count == 0 || (!isTimed && !model.hasGaps))
        return route.distance <= type.longestDistance;
    const auto ignore = [](int, RouteClock) {};
    const RouteDrive there = driveRoute<isTimed>(model, route, 0, linkOf, ignore);
    if (!there.isPassable || route.distance > type.longestDistance)
        return false;
    return !isTimed || !model.limitsDuration ||
           greater(there.busy, there.finish + driveRoute<isTimed>(model, route, 1, linkOf, ignore).finish) <=
               type.longestDuration;
}

template <bool isTimed>
struct WorkingPlan {
    StopLink* links;
    RouteState* routes;
    RouteClock* clocks; ///< Two for each stop, by side.
    int* used;          ///< The vehicles of each type that have a route.
    int* tickets;       ///< The latest claims.

    static constexpr int stopTickets = 255; ///< Stops share them.

    EVO_DEVICE int& stopTicket(int stop) const { return tickets[stop % stopTickets]; }
    EVO_DEVICE int& fleetTicket() const { return tickets[stopTickets]; }
    EVO_DEVICE int& routeTicket(int route) const { return tickets[stopTickets + 1 + route]; }

    EVO_SHARED static i64 scratchBytes(int stops, int routes, int types)
    {
        return Arena::bytesFor<StopLink>(stops) + Arena::bytesFor<RouteState>(routes) +
               Arena::bytesFor<RouteClock>(isTimed ? 2 * stops : 0) + Arena::bytesFor<int>(types) +
               Arena::bytesFor<int>(routes + 1 + stopTickets);
    }

    EVO_DEVICE WorkingPlan(Arena& arena, const FleetModel<View>& model)
        : links(arena.take<StopLink>(model.stopCount())), routes(arena.take<RouteState>(model.routes)),
          clocks(arena.take<RouteClock>(isTimed ? 2 * model.stopCount() : 0)), used(arena.take<int>(model.types.size)),
          tickets(arena.take<int>(model.routes + 1 + stopTickets))
    {
    }

    EVO_DEVICE void setClocks(const FleetModel<View>& model, int route, int side) const
    {
        routes[route].finish[side] =
            driveRoute<isTimed>(
                model, routes[route], side, [&](int stop) -> const StopLink& { return links[stop]; },
                [&](int stop, RouteClock clock) { clocks[2 * stop + side] = clock; })
                .finish;
    }

    /// A route that breaks a limit, as one of a warm start may, leaves its stops unserved.
    EVO_DEVICE void read(const WideBlock& team, const FleetModel<View>& model, const PlanGenome& genome) const
    {
        for (const int stop : team.share(model.stopCount()))
            links[stop] = {.route = absent};
        for (const int half : team.share(isTimed ? 2 * model.stopCount() : 0))
            clocks[half] = {};
        for (const int type : team.share(int(model.types.size)))
            used[type] = 0;
        for (const int route : team.share(model.routes + 1 + stopTickets))
            tickets[route] = -1;
        team.sync();
        for (const int route : team.share(model.routes)) {
            if (!readRoute(model, genome, route)) {
                for (int stop = genome.routes[route].first; stop != absent; stop = genome.stops[stop].next)
                    links[stop].route = absent;
                routes[route] = emptyRoute(model, 0);
                continue;
            }
            team.add(used[routes[route].type], 1);
            for (int side = 0; isTimed && side < 2; ++side)
                setClocks(model, route, side);
        }
        team.sync();
    }

    EVO_DEVICE void write(const WideBlock& team, const FleetModel<View>& model, const PlanGenome& genome) const
    {
        PlanTotals own;
        for (const int stop : team.share(model.stopCount())) {
            const StopLink& link = links[stop];
            const bool isServed = link.route != absent;
            genome.stops[stop] = {isServed && model.isStop(link.beside[1]) ? link.beside[1] : absent, link.route};
            own.unserved += !isServed;
            own.cost += isServed ? 0 : model.stops[stop].prize;
            own.score += isServed || model.stops[stop].isHopeless ? 0 : model.stops[stop].prize;
        }
        for (const int index : team.share(model.routes)) {
            const RouteState& route = routes[index];
            const i64 cost = routeCost(model, route);
            genome.routes[index] = route.count > 0 ? RouteGene{cost, route.ends[0], route.type} : RouteGene();
            own.routes += route.count > 0;
            own.cost += cost;
            own.score += cost;
        }
        const PlanTotals all{team.sum(own.cost), team.sum(own.score), team.sum(own.routes), team.sum(own.unserved)};
        if (team.leads())
            *genome.totals = {
                all.cost, all.score, all.routes, all.unserved, genome.totals->crossovers, genome.totals->moves};
    }

private:
    /// Returns whether it has stops, and keeps its limits.
    EVO_DEVICE bool readRoute(const FleetModel<View>& model, const PlanGenome& genome, int index) const
    {
        const RouteGene& gene = genome.routes[index];
        if (!gene.isUsed())
            return false;
        const TypeFacts& type = model.types[gene.type];
        RouteState route = emptyRoute(model, gene.type);
        route.ends[0] = u16(gene.first);
        u16 before = type.depots[0];
        int leg = model.distance(before, gene.first);
        for (int stop = gene.first; stop != absent; stop = genome.stops[stop].next) {
            if (!route.hasRoomFor(model.stops[stop]))
                return false;
            route.carry(model.stops[stop], 1);
            route.distance += leg;
            const u16 after = genome.stops[stop].next == absent ? type.depots[1] : genome.stops[stop].next;
            links[stop] = {{before, after}, u16(index), {leg, model.distance(stop, after)}};
            leg = links[stop].legs[1];
            before = u16(stop);
        }
        route.ends[1] = before;
        route.distance += leg;
        routes[index] = route;
        return isDrivable<isTimed>(model, routes[index], [&](int stop) -> const StopLink& { return links[stop]; });
    }
};

}
