#pragma once

#include "gpu/core/parameters.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// A list of stops or a cost matrix, whichever the table is. Declares the keys that say how to read it.
TourProblem readTableProblem(const std::string& name, std::string_view text, bool isLegacy, Declarations& declare,
                             std::vector<std::string>& warnings);

}
