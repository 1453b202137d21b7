#pragma once

#include "app/families/family_io.h"
#include "gpu/fleets/fleet_problem.h"

// Each reader sets the rounding under which the best known costs of such files are published.
namespace evoscope {

/// Whether a file in TSPLIB's syntax is about vehicles.
bool isVrplib(std::string_view start);

/// In the dialects of CVRPLIB, LKH-3 and PyVRP.
FleetProblem readVrplib(const Reading& reading);

FleetProblem readSolomon(const Reading& reading);

/// From a table with a row for each order, and the settings that describe the vehicles.
FleetProblem readOrders(const Reading& reading);
FleetProblem readExampleOrders(const Reading& reading);

}
