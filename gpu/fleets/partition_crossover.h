#pragma once

// Partition crossover. The routes of two plans fall into groups that serve the same stops on both sides, and the child
// takes the cheaper side of each group. So it is at least as good as both, unless it would need too many vehicles.

#include "gpu/core/team.h"
#include "gpu/fleets/genomes.h"

namespace evoscope::inline EVO_BACKEND {

class PartitionCrossover {
public:
    static i64 scratchBytes(const FleetModel<View>& model)
    {
        return Arena::bytesFor<i64>(2 * i64(model.routes)) + 4 * Arena::bytesFor<int>(model.routes) +
               Arena::bytesFor<int>(model.types.size);
    }

    EVO_DEVICE PartitionCrossover(const Block& team, const FleetModel<View>& model, PlanGenome parent, PlanGenome mate)
        : m_team(team), m_model(model), m_parent(parent), m_mate(mate)
    {
        Arena arena = team.scratch();
        m_savings = arena.take<i64>(2 * i64(model.routes));
        m_parentGroups = arena.take<int>(model.routes);
        m_mateGroups = arena.take<int>(model.routes);
        m_vacancies = arena.take<int>(model.routes);
        m_newRoutes = arena.take<int>(model.routes);
        m_used = arena.take<int>(model.types.size);
    }

    /// Returns how many groups the child has from the mate. With 0, it has not been written.
    EVO_DEVICE int makeChild(const PlanGenome& child) const
    {
        formGroups();
        const int taken = weighGroups();
        if (taken == 0 || !hasVehicles())
            return 0;
        const auto isVacated = [&](int route) {
            return !m_parent.routes[route].isUsed() || isTaken(m_parentGroups[route]);
        };
        const auto isBrought = [&](int route) { return m_mate.routes[route].isUsed() && isTaken(m_mateGroups[route]); };
        const int vacancies =
            compact(m_team, m_model.routes, isVacated, [&](int route, int place) { m_vacancies[place] = route; });
        if (compact(m_team, m_model.routes, isBrought, [&](int route, int place) { m_newRoutes[route] = place; }) >
            vacancies)
            return 0;

        for (const int route : m_team.share(m_model.routes))
            child.routes[route] = isVacated(route) ? RouteGene() : m_parent.routes[route];
        m_team.sync();
        for (const int route : m_team.share(m_model.routes)) {
            if (isBrought(route))
                child.routes[m_vacancies[m_newRoutes[route]]] = m_mate.routes[route];
        }
        for (const int stop : m_team.share(m_model.stopCount())) {
            const StopGene own = m_parent.stops[stop];
            const StopGene other = m_mate.stops[stop];
            child.stops[stop] = other.route != absent && isBrought(other.route)
                                    ? StopGene{other.next, u16(m_vacancies[m_newRoutes[other.route]])}
                                : own.route != absent && isVacated(own.route) ? StopGene()
                                                                              : own;
        }
        return taken;
    }

private:
    EVO_DEVICE bool isTaken(int group) const { return m_savings[group] > 0; }

    /// Routes that share a stop hand each other the larger label, until none changes.
    EVO_DEVICE void formGroups() const
    {
        for (const int route : m_team.share(m_model.routes)) {
            m_parentGroups[route] = route;
            m_mateGroups[route] = m_model.routes + route;
        }
        const auto spread = [&](const PlanGenome& from, const int* fromGroups, const PlanGenome& to, int* toGroups) {
            m_team.sync();
            for (const int stop : m_team.share(m_model.stopCount())) {
                if (from.stops[stop].route != absent && to.stops[stop].route != absent)
                    raiseTo(toGroups[to.stops[stop].route], fromGroups[from.stops[stop].route]);
            }
        };
        for (i64 sum = 0, former = -1; sum != former;) {
            spread(m_mate, m_mateGroups, m_parent, m_parentGroups);
            spread(m_parent, m_parentGroups, m_mate, m_mateGroups);
            m_team.sync();
            former = sum;
            sum = 0;
            for (const int route : m_team.share(m_model.routes))
                sum += m_parentGroups[route] + m_mateGroups[route];
            sum = m_team.sum(sum);
        }
    }

    /// Finds what the mate's side of each group saves, and returns for how many that is anything.
    EVO_DEVICE int weighGroups() const
    {
        for (const int group : m_team.share(2 * m_model.routes))
            m_savings[group] = 0;
        m_team.sync();
        for (const int route : m_team.share(m_model.routes)) {
            fetchAdd(m_savings[m_parentGroups[route]], m_parent.routes[route].cost);
            fetchAdd(m_savings[m_mateGroups[route]], -m_mate.routes[route].cost);
        }
        for (const int stop : m_team.share(m_model.stopCount())) {
            const int own = m_parent.stops[stop].route;
            const int other = m_mate.stops[stop].route;
            if (own == absent && other != absent)
                fetchAdd(m_savings[m_mateGroups[other]], m_model.stops[stop].prize);
            if (own != absent && other == absent)
                fetchAdd(m_savings[m_parentGroups[own]], -m_model.stops[stop].prize);
        }
        m_team.sync();
        int taken = 0;
        for (const int group : m_team.share(2 * m_model.routes))
            taken += isTaken(group);
        return m_team.sum(taken);
    }

    EVO_DEVICE bool hasVehicles() const
    {
        for (const int type : m_team.share(int(m_model.types.size)))
            m_used[type] = 0;
        m_team.sync();
        for (const int route : m_team.share(m_model.routes)) {
            if (m_parent.routes[route].isUsed() && !isTaken(m_parentGroups[route]))
                m_team.add(m_used[m_parent.routes[route].type], 1);
            if (m_mate.routes[route].isUsed() && isTaken(m_mateGroups[route]))
                m_team.add(m_used[m_mate.routes[route].type], 1);
        }
        m_team.sync();
        int idle = 0;
        for (const int type : m_team.share(int(m_model.types.size)))
            idle = lesser(idle, m_model.types[type].count - m_used[type]);
        return m_team.min(idle) >= 0;
    }

    const Block& m_team;
    const FleetModel<View>& m_model;
    PlanGenome m_parent;
    PlanGenome m_mate;
    i64* m_savings; ///< By group.
    int* m_parentGroups;
    int* m_mateGroups;
    int* m_vacancies; ///< The parent's routes that the child may fill,
    int* m_newRoutes; ///< and which of those each of the mate's takes.
    int* m_used;
};

}
