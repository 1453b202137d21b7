#pragma once

// Plans as they are kept between generations.

#include "gpu/fleets/fleet_model.h"

namespace evoscope {

/// In place of a stop or a route.
inline constexpr u16 absent = 0xffff;

struct alignas(4) StopGene {
    static constexpr const char* layout = "u2,u2";

    u16 next = absent;
    u16 route = absent; ///< Absent if it is not served.
};

struct RouteGene {
    static constexpr const char* layout = "i8,i4,i4";

    i64 cost = 0;
    int first = absent;
    int type = 0;

    EVO_SHARED bool isUsed() const { return first != absent; }
};

struct PlanTotals {
    static constexpr const char* layout = "i8,i8,i4,i4,i4,i4";

    i64 cost = 0;  ///< What the search lowers.
    i64 score = 0; ///< The same, without the penalties that no plan escapes.
    int routes = 0;
    int unserved = 0;
    int crossovers = 0; ///< The groups of routes that it took from its mate in this generation,
    int moves = 0;      ///< and the moves that changed it.
};

struct PlanGenome {
    StopGene* stops;
    RouteGene* routes;
    PlanTotals* totals;
};

template <class Memory>
struct PlanGenomes {
    Array<Memory, StopGene> stops;
    Array<Memory, RouteGene> routes;
    Array<Memory, PlanTotals> totals;

    static void fields(auto visit, auto&... self)
    {
        visit("stops", self.stops...);
        visit("routes", self.routes...);
        visit("totals", self.totals...);
    }

    EVO_SHARED PlanGenome operator[](i64 index) const
    {
        return {stops.data + stops.size / totals.size * index, routes.data + routes.size / totals.size * index,
                totals.data + index};
    }
};

/// `count` copies of a plan, which need not be feasible. Their costs are not known yet.
PlanGenomes<Host> genomesOf(const FleetPlan& plan, int count, const FleetProblem& problem,
                            const FleetModel<Host>& model);

/// Vehicles of a type get their routes in the order of their bearings from the depot, so a vehicle stays in one area
/// from plan to plan.
FleetPlan planOf(const PlanGenome& genome, const FleetProblem& problem, const FleetModel<Host>& model);

/// Whether its routes are proper chains of distinct stops, for vehicles that exist.
bool isWellFormed(const PlanGenome& genome, const FleetModel<Host>& model);

}
