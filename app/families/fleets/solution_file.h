#pragma once

// VRPLIB's .sol files. They count the nodes from 0, and leave the depots out. Route N belongs to vehicle N.

#include "gpu/fleets/fleet_problem.h"

namespace evoscope {

/// Its stops and vehicles exist, and that is all that is checked.
FleetPlan readSolution(const std::string& name, std::string_view text, const FleetProblem& problem);

std::string writeSolution(const FleetProblem& problem, const FleetPlan& plan);

/// The same on one line, as the setting warm_start holds it: "1: 4 2; 2: 3 1".
bool isPlanText(std::string_view text);
std::string planTextOf(const FleetPlan& plan);

/// No stop and no vehicle may appear twice.
FleetPlan readPlanText(std::string_view text, const FleetProblem& problem);

}
