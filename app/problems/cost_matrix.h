#pragma once

#include "app/formats/table.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// By its names or its diagonal. Throws if it may as well be a few stops.
bool looksLikeMatrix(const Table& table);

/// The cost from each row's stop to each column's, with names above, beside, both or neither.
TourProblem readCostMatrix(const Table& table);

}
