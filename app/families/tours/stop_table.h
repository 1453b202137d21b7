#pragma once

#include "app/families/tours/stop_columns.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// A row is a stop. Adds to the table's warnings what looks like a mistake.
TourProblem readStops(Table& table, const StopColumns& columns);

}
