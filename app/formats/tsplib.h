#pragma once

#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// Reads a TSP or ATSP instance. `name` is for error messages.
TourProblem readTsplib(const std::string& name, std::string_view text);

}
