#pragma once

// One warp's changes to a plan that the other warps are reading.

#include "gpu/fleets/draft_memory.h"

namespace evoscope::inline EVO_BACKEND {

/// Functions that take a team are for all its lanes. The others are for one lane, and the team must sync after a
/// change.
template <bool isTimed>
class PlanDraft {
public:
    EVO_DEVICE PlanDraft(const FleetModel<View>& model, const WorkingPlan<isTimed>& plan, DraftMemory<isTimed>& memory)
        : m_model(model), m_plan(plan), m_own(memory)
    {
    }

    EVO_DEVICE void clear(const Warp& team) const
    {
        team.sync();
        m_own.links.clear(team);
        m_own.routes.clear(team);
        for (int side = 0; isTimed && side < 2; ++side)
            m_own.clocks[side].clear(team);
        if (team.leads()) {
            m_own.change = m_own.looseCount = m_own.landmarkCount = 0;
            m_own.isAccepted = m_own.takesVehicle = false;
        }
        team.sync();
    }

    EVO_DEVICE const StopLink& link(int stop) const { return m_own.links.read(stop, m_plan.links[stop]); }
    EVO_DEVICE const RouteState& route(int index) const { return m_own.routes.read(index, m_plan.routes[index]); }
    EVO_DEVICE bool hasRoomToInsert() const { return m_own.links.room() >= 2 && m_own.routes.room() >= 1; }

    /// How many vehicles of a type have no route.
    EVO_DEVICE int idleCount(int type) const
    {
        int idle = m_model.types[type].count - m_plan.used[type];
        for (int index = 0; index < m_own.routes.size(); ++index) {
            const RouteState& was = m_plan.routes[m_own.routes.keyAt(index)];
            const RouteState& is = m_own.routes.valueAt(index);
            idle += int(was.count > 0 && was.type == type) - int(is.count > 0 && is.type == type);
        }
        return idle;
    }

    /// One without stops, and if possible one that this draft has emptied. Absent if there is none.
    EVO_DEVICE int vacantRoute(const Warp& team) const
    {
        for (int index = 0; index < m_own.routes.size(); ++index) {
            if (m_own.routes.valueAt(index).count == 0)
                return m_own.routes.keyAt(index);
        }
        int vacant = absent;
        for (const int index : team.share(m_model.routes)) {
            if (m_plan.routes[index].count == 0 && m_own.routes.find(index) < 0) {
                vacant = index;
                break;
            }
        }
        return team.min(vacant);
    }

    /// Makes an unserved stop loose. Its prize counts as won until it is left out again.
    EVO_DEVICE void takeUp(int stop) const
    {
        loosen(stop);
        m_own.change -= m_model.stops[stop].prize;
    }

    /// Makes `count` stops loose, from `first` on.
    EVO_DEVICE RouteGap cut(int index, int first, int count) const
    {
        RouteState& kept = editRoute(index);
        RouteState route = kept; // In registers, for the loop.
        const i64 before = routeCost(m_model, route);
        const int previous = link(first).beside[0];
        i64 saved = link(first).legs[0];
        int next = first;
        for (int done = 0; done < count; ++done) {
            route.carry(m_model.stops[next], -1);
            const StopLink& old = loosen(next);
            saved += old.legs[1];
            next = old.beside[1];
        }
        if (route.count == 0) {
            route = emptyRoute(m_model, route.type);
        } else {
            const int leg = m_model.distance(previous, next);
            join(route, previous, next, leg);
            route.distance += leg - saved;
            addLandmark(m_model.isStop(previous) ? previous : next);
        }
        m_own.change += routeCost(m_model, kept = route) - before;
        return {u16(index), {u16(previous), u16(next)}};
    }

    /// Two routes exchange all that lies on one side of their gaps (2-opt*), if that keeps their limits.
    EVO_DEVICE void exchangeTails(const RouteGap& one, const RouteGap& other, int side) const
    {
        const RouteState routes[]{route(one.route), route(other.route)};
        if (routes[0].type != routes[1].type || lesser(routes[0].count, routes[1].count) == 0 ||
            !canJoin(one.beside[0], other.beside[1], routes[0].type) ||
            !canJoin(other.beside[0], one.beside[1], routes[0].type))
            return;
        RouteState changed[]{routes[0], routes[1]};
        int room = m_own.links.room() - 2 * m_own.looseCount - 2;
        EVO_UNROLL
        for (int giver = 0; giver < 2; ++giver) {
            const RouteGap& gap = giver == 0 ? one : other;
            for (int stop = gap.beside[side]; m_model.isStop(stop);) {
                const StopLink& at = link(stop);
                if (--room < 0)
                    return;
                changed[giver].carry(m_model.stops[stop], -1);
                changed[giver].distance -= at.legs[side];
                changed[1 - giver].carry(m_model.stops[stop], 1);
                changed[1 - giver].distance += at.legs[side];
                changed[1 - giver].ends[side] = u16(stop);
                stop = at.beside[side];
            }
        }
        if (changed[0].isOverloaded() || changed[1].isOverloaded())
            return;
        changed[0].distance -= m_model.distance(one.beside[0], one.beside[1]);
        changed[1].distance -= m_model.distance(other.beside[0], other.beside[1]);
        EVO_UNROLL
        for (int taker = 0; taker < 2; ++taker) {
            const RouteGap& gap = taker == 0 ? one : other;
            const int first = (taker == 0 ? other : one).beside[side];
            for (int stop = first; m_model.isStop(stop); stop = link(stop).beside[side])
                editLink(stop).route = gap.route;
            const int from = side == 0 ? first : gap.beside[0];
            const int to = side == 0 ? gap.beside[1] : first;
            const int leg = m_model.distance(from, to);
            join(changed[taker], from, to, leg);
            changed[taker].distance += leg;
            changed[taker].finish[0] = changed[taker].finish[1] = -beyondReach;
            if (m_model.isStop(first))
                addLandmark(first);
            RouteState& kept = editRoute(gap.route);
            kept = changed[taker].count == 0 ? emptyRoute(m_model, kept.type) : changed[taker];
            m_own.change += routeCost(m_model, kept) - routeCost(m_model, routes[taker]);
        }
    }

    EVO_DEVICE void addLandmark(int stop) const
    {
        if (m_own.landmarkCount < mostLandmarks)
            m_own.landmarks[m_own.landmarkCount++] = u16(stop);
    }

    EVO_DEVICE bool couldCarry(int type, const RouteState& route) const
    {
        bool could = route.pinned == 0;
        for (int measure = 0; measure < mostMeasures; ++measure)
            could &= m_model.types[route.type].capacity[measure] - route.room[measure] <=
                     m_model.types[type].capacity[measure];
        return could;
    }

    /// Gives a route that has stops to a vehicle of another type, which could carry them.
    EVO_DEVICE void changeType(int index, int type) const
    {
        RouteState& route = editRoute(index);
        const i64 before = routeCost(m_model, route);
        const TypeFacts& facts = m_model.types[type];
        for (int measure = 0; measure < mostMeasures; ++measure)
            route.room[measure] += facts.capacity[measure] - m_model.types[route.type].capacity[measure];
        route.rate = facts.rate;
        route.type = type;
        for (int side = 0; side < 2; ++side) {
            const int stop = route.ends[side];
            StopLink& end = editLink(stop);
            const int leg =
                side == 0 ? m_model.distance(facts.depots[0], stop) : m_model.distance(stop, facts.depots[1]);
            route.distance += leg - end.legs[side];
            end.beside[side] = facts.depots[side];
            end.legs[side] = leg;
        }
        m_own.change += routeCost(m_model, route) - before;
    }

    /// Whether the stop would keep the route within its limits of distance and time.
    EVO_DEVICE bool allows(const RouteState& route, const Insertion& place, int stop) const
    {
        const TypeFacts& type = m_model.types[route.type];
        if (greater(place.legs[0], place.legs[1]) >= beyondReach ||
            (m_model.limitsDistance && route.distance + place.detour > type.longestDistance))
            return false;
        if constexpr (isTimed) {
            const StopFacts& facts = m_model.stops[stop];
            int reached[2];
            int busy[2];
            EVO_UNROLL
            for (int side = 0; side < 2; ++side) {
                const RouteClock clock = clockAt(place.beside[side], side, type);
                const int travel = m_model.travelTime(stop, side, place.beside[side], place.legs[side]);
                reached[side] = greater(clock.time + travel, facts.opens[side]);
                busy[side] = clock.busy + travel;
            }
            if (reached[0] + facts.service + reached[1] > 0)
                return false;
            if (m_model.limitsDuration) {
                const i64 ends = greater(route.finish[0], reached[0] + facts.service + busy[1]);
                const i64 departs = greater(route.finish[1], reached[1] + facts.service + busy[0]);
                return greater<i64>(ends + departs, busy[0] + facts.service + busy[1]) <= type.longestDuration;
            }
        }
        return true;
    }

    EVO_DEVICE void insert(int stop, int index, const Insertion& place, i64 cost) const
    {
        RouteState& route = editRoute(index);
        if (place.route == absent) {
            route = emptyRoute(m_model, place.type);
            addLandmark(stop);
        }
        route.carry(m_model.stops[stop], 1);
        route.distance += place.detour;
        editLink(stop) = {{u16(place.beside[0]), u16(place.beside[1])}, u16(index), {place.legs[0], place.legs[1]}};
        EVO_UNROLL
        for (int side = 0; side < 2; ++side)
            attach(route, place.beside[side], 1 - side, stop, place.legs[side]);
        m_own.change += cost;
    }

    /// Carries a change at a stop along its route, away from `side`, until it has died out. The walk is bounded, so
    /// clocks are only a guide, and isSound() has the last word.
    EVO_DEVICE void updateClocks(int stop, int side, int farthest) const
    {
        auto& clocks = m_own.clocks[side];
        const StopLink* at = &link(stop);
        const int index = at->route;
        RouteClock clock = clockAt(at->beside[side], side, m_model.types[route(index).type]);
        for (int step = 0; step < farthest && clocks.room() > 0; ++step) {
            clock = afterServing(m_model, clock, m_model.travelTime(stop, side, at->beside[side], at->legs[side]), stop,
                                 side);
            RouteClock& kept = clocks.edit(stop, m_plan.clocks[2 * stop + side]);
            if (kept.time == clock.time && kept.busy == clock.busy && step > 0)
                return;
            kept = clock;
            const int next = at->beside[1 - side];
            if (!m_model.isStop(next)) {
                editRoute(index).finish[side] =
                    clock.time + m_model.travelTime(stop, 1 - side, next, at->legs[1 - side]);
                return;
            }
            at = &link(stop = next);
        }
    }

    /// Marks the routes that differ from the plan's. Returns whether any do, and all of those keep their limits.
    EVO_DEVICE bool isSound(const Warp& team) const
    {
        for (const int index : team.share(m_own.routes.size())) {
            const RouteState& was = m_plan.routes[m_own.routes.keyAt(index)];
            const RouteState& is = m_own.routes.valueAt(index);
            m_own.isChanged[index] = was.count != is.count || (is.count > 0 && was.type != is.type);
        }
        team.sync();
        for (const int index : team.share(m_own.links.size())) {
            const StopLink& was = m_plan.links[m_own.links.keyAt(index)];
            const StopLink& is = m_own.links.valueAt(index);
            m_own.formerRoutes[index] = was.route;
            if (was.route == is.route && (is.route == absent || was.beside[0] == is.beside[0]))
                continue;
            if (was.route != absent)
                team.add(m_own.isChanged[m_own.routes.find(was.route)], 1);
            if (is.route != absent)
                team.add(m_own.isChanged[m_own.routes.find(is.route)], 1);
        }
        team.sync();

        constexpr int fault = 1 << 8;
        constexpr int vehicle = 1 << 16;
        int tally = 0;
        for (const int index : team.share(m_own.routes.size())) {
            const RouteState& was = m_plan.routes[m_own.routes.keyAt(index)];
            const RouteState& is = m_own.routes.valueAt(index);
            if (m_own.isChanged[index] == 0)
                continue;
            tally +=
                isDrivable<isTimed>(m_model, is, [&](int stop) -> const StopLink& { return link(stop); }) ? 1 : fault;
            tally += is.count > 0 && (was.count == 0 || was.type != is.type) ? vehicle : 0;
        }
        tally = team.sum(tally);
        if (team.leads())
            m_own.takesVehicle = tally >= vehicle;
        return tally % vehicle > 0 && tally % vehicle < fault;
    }

    /// Calls `use(ticket)` for all that this draft must have to itself: the routes that it changes, the unserved stops
    /// that it serves, and the idle vehicles if it takes one.
    EVO_DEVICE void forEachClaim(const Warp& team, auto use) const
    {
        for (const int index : team.share(m_own.routes.size())) {
            if (m_own.isChanged[index] > 0)
                use(m_plan.routeTicket(m_own.routes.keyAt(index)));
        }
        for (const int index : team.share(m_own.links.size())) {
            if (m_own.formerRoutes[index] == absent && m_own.links.valueAt(index).route != absent)
                use(m_plan.stopTicket(m_own.links.keyAt(index)));
        }
        if (team.leads() && m_own.takesVehicle)
            use(m_plan.fleetTicket());
    }

    EVO_DEVICE void commit(const Warp& team) const
    {
        for (const int index : team.share(m_own.links.size())) {
            const StopLink& is = m_own.links.valueAt(index);
            const int route = is.route != absent ? is.route : m_own.formerRoutes[index];
            if (route != absent && m_own.isChanged[m_own.routes.find(route)] > 0)
                m_plan.links[m_own.links.keyAt(index)] = is;
        }
        for (const int index : team.share(m_own.routes.size())) {
            if (m_own.isChanged[index] == 0)
                continue;
            RouteState& was = m_plan.routes[m_own.routes.keyAt(index)];
            const RouteState& is = m_own.routes.valueAt(index);
            if ((was.count > 0) != (is.count > 0) || was.type != is.type) {
                team.add(m_plan.used[was.type], -int(was.count > 0));
                team.add(m_plan.used[is.type], int(is.count > 0));
            }
            was = is;
        }
        team.sync();
        for (const int half : team.share(isTimed ? 2 * m_own.routes.size() : 0)) {
            if (m_own.isChanged[half / 2] > 0 && m_own.routes.valueAt(half / 2).count > 0)
                m_plan.setClocks(m_model, m_own.routes.keyAt(half / 2), half % 2);
        }
    }

private:
    EVO_DEVICE StopLink& editLink(int stop) const { return m_own.links.edit(stop, m_plan.links[stop]); }
    EVO_DEVICE RouteState& editRoute(int index) const { return m_own.routes.edit(index, m_plan.routes[index]); }

    EVO_DEVICE RouteClock clockAt(int node, int side, const TypeFacts& type) const
    {
        return m_model.isStop(node) ? m_own.clocks[side].read(node, m_plan.clocks[2 * node + side])
                                    : RouteClock{type.opens[side], 0};
    }

    EVO_DEVICE bool canJoin(int from, int to, int type) const
    {
        const int travel = m_model.travelTime(from, 1, to, m_model.distance(from, to));
        return clockAt(from, 0, m_model.types[type]).time + travel + clockAt(to, 1, m_model.types[type]).time <= 0;
    }

    /// Returns its link, which still names its former neighbours.
    EVO_DEVICE const StopLink& loosen(int stop) const
    {
        m_own.loose[m_own.looseCount++] = u16(stop);
        StopLink& link = editLink(stop);
        link.route = absent;
        return link;
    }

    /// Puts `other` on one side of `node`.
    EVO_DEVICE void attach(RouteState& route, int node, int side, int other, int leg) const
    {
        if (m_model.isStop(node)) {
            StopLink& link = editLink(node);
            link.beside[side] = u16(other);
            link.legs[side] = leg;
        } else {
            route.ends[1 - side] = u16(other);
        }
    }

    EVO_DEVICE void join(RouteState& route, int from, int to, int leg) const
    {
        attach(route, from, 1, to, leg);
        attach(route, to, 0, from, leg);
    }

    const FleetModel<View>& m_model;
    const WorkingPlan<isTimed>& m_plan;
    DraftMemory<isTimed>& m_own;
};

}
