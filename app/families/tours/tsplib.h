#pragma once

#include "gpu/core/parameters.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// Reads a TSP or ATSP instance. `name` is for messages. For a matrix, it declares the key no_road.
TourProblem readTsplib(const std::string& name, std::string_view text, bool isLegacy, Declarations& declare,
                       std::vector<std::string>& warnings);

}
