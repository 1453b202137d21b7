#pragma once

#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// A row for each stop, in order, with the leg that leads to the next.
std::string writeRouteCsv(const TourProblem& problem, const std::vector<int>& route);

/// These need latitudes and longitudes.
std::string writeGeoJson(const TourProblem& problem, const std::vector<int>& route);
std::string writeGpx(const std::string& name, const TourProblem& problem, const std::vector<int>& route);

}
