#pragma once

// What a plan costs and which constraints it breaks, from the user's own numbers. It shares no code with the search.

#include "gpu/fleets/fleet_problem.h"

namespace evoscope {

struct StopVisit {
    int site = 0;
    double arrives = 0;
    double begins = 0; ///< After any wait for the window.
    double leaves = 0;
    double distance = 0; ///< So far.
};

/// A route as it is best driven: it leaves as early as it can without waiting more than it must.
struct RouteSchedule {
    int vehicle = 0;
    std::vector<StopVisit> visits;
    double departs = 0;
    double ends = 0;
    double driving = 0;
    double distance = 0;
    double cost = 0;
    Load load{};
};

struct UnservedStop {
    /// For the first three, no vehicle could serve the stop even if it had nothing else to do.
    enum class Reason { TooHeavy, OutOfReach, WindowMissed, TooFewVehicles, NotWorthIt };

    int site = 0;
    Reason reason = Reason::TooFewVehicles;
    bool isRequired = true;
    bool isPinned = false;

    const char* why() const;
};

struct PlanAudit {
    std::vector<RouteSchedule> routes;
    std::vector<UnservedStop> unserved;
    std::vector<std::string> faults; ///< A sentence for each broken constraint, except for unserved stops.
    double cost = 0;                 ///< Of the routes, and the prizes that they leave.
    double distance = 0;

    int missingCount() const;
    bool isFeasible() const { return faults.empty() && missingCount() == 0; }

    /// The cost, and the problem's penalty for each required stop that more vehicles could have served.
    double score(const FleetProblem& problem) const;
};

/// The plan's stops and vehicles must exist.
PlanAudit auditPlan(const FleetProblem& problem, const FleetPlan& plan);

/// Why no vehicle can serve this stop alone. Empty if one can.
std::optional<UnservedStop::Reason> obstacleTo(const FleetProblem& problem, int stop);

}
