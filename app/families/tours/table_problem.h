#pragma once

#include "app/families/family_io.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// From a table of stops or of costs, with all the settings that shape its route.
TourProblem readTableProblem(const Reading& reading);

}
