#pragma once

#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// A row for each stop, with the user's own columns and the leg to the next.
std::string writeRouteCsv(const TourProblem& problem, const std::vector<int>& route);

}
