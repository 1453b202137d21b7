#pragma once

#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// A row for each stop, with the user's own columns and the leg to the next.
std::string writeRouteCsv(const TourProblem& problem, const std::vector<int>& route);

/// Reads that table, or an itinerary, back. Throws an InputError unless it lists each of this problem's stops once.
std::vector<int> readRouteCsv(const std::string& name, std::string_view text, const TourProblem& problem);

}
