#pragma once

#include "gpu/core/problem.h"
#include "gpu/core/progress.h"
#include "gpu/core/ragged.h"
#include "gpu/core/snapshot.h"
#include "gpu/fleets/fleet_problem.h"

#include <span>

namespace evoscope {

// Of the champion.
inline constexpr Column routesColumn = &Statistics::own1;
inline constexpr Column unservedColumn = &Statistics::own2;

/// Each route is its vehicle, as -1 for the first, -2 for the second and so on, and then its stops.
std::vector<int> packPlan(const FleetPlan& plan);
FleetPlan unpackPlan(std::span<const int> packed);

struct FleetSnapshot {
    std::vector<int> champion;    ///< Packed.
    Ragged<Host, int> otherPlans; ///< Of the snapshot's members.

    FleetPlan plan() const { return unpackPlan(champion); }

    static void fields(auto visit, auto&... self)
    {
        visit("plan", self.champion...);
        visit("other_plans", self.otherPlans...);
    }
};

const Family& fleetFamily();
Problem problemOf(std::string name, FleetProblem fleet);

}
