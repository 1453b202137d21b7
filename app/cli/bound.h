#pragma once

#include "app/io/json.h"
#include "gpu/core/problem.h"

// The option --bound.
namespace evoscope {

inline constexpr const char* boundHelp = "Also prove how far above the optimum a tour is at most";

/// Throws an InputError for a problem that has no lower bound.
void requireBound(const Problem& problem);

/// lower_bound and gap_at_most, for a route of this length. It waits for the bound; Ctrl-C settles for a weaker one.
Json boundKeys(const Problem& problem, double length);

}
