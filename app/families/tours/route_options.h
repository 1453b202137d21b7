#pragma once

#include "gpu/core/parameters.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// Declares and applies the settings that say what kind of route is wanted.
void shapeRoute(TourProblem& problem, Declarations& declare, std::vector<std::string>& notes);

/// The setting warm_start holds a route as stop numbers from 1, with commas or spaces between them.
bool isStopList(std::string_view text);
std::string stopListOf(const std::vector<int>& route);

/// Throws an InputError that names a forbidden leg, if `route` has one.
void requirePassable(const TourProblem& problem, const std::vector<int>& route);

/// Throws an InputError unless `route` is passable, and has the problem's fixed edges and ends.
void requireAllowed(const std::string& name, const TourProblem& problem, const std::vector<int>& route);

}
