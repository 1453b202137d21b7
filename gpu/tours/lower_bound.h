#pragma once

#include "gpu/tours/tour_problem.h"

#include <functional>
#include <stop_token>

namespace evoscope {

inline constexpr int mostCitiesForBound = 20'000;

bool hasLowerBound(const TourProblem& problem);

/// Held and Karp's bound, in the user's units: no route is shorter. `onImproved` hears of each better one on the way.
/// After a stop, it is the best so far. Empty if there is none.
std::optional<double> lowerBound(const TourProblem& problem, const std::stop_token& stop = {},
                                 const std::function<void(double)>& onImproved = {});

}
