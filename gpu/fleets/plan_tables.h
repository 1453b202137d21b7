#pragma once

#include "gpu/fleets/fleet_problem.h"
#include "gpu/routes/itinerary.h"

namespace evoscope {

Itinerary itineraryOf(const FleetProblem& fleet, const FleetPlan& plan);

/// A row for each route.
DataGrid fleetRouteGrid(const GridSource& source);

/// The cost of serving the stops in the order of the file, where each vehicle takes the next ones until it is full or
/// its shift is over. Windows are ignored, and the last vehicle takes all that are left.
double costInFileOrder(const FleetProblem& fleet);

}
