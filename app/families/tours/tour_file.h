#pragma once

#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// Reads a TSPLIB tour, or a bare list of numbers. Cities count from 1 in the file, and from 0 in the result.
std::vector<int> readTour(const std::string& name, std::string_view text, int cities);

std::string writeTour(const std::string& name, const TourProblem& problem, const std::vector<int>& route);

}
