#pragma once

#include "app/problems/stop_columns.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// A row is a stop. Adds to `warnings` what looks like a mistake.
TourProblem readStops(const Table& table, const StopColumns& columns, std::vector<std::string>& warnings);

}
