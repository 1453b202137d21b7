#pragma once

#include "gpu/core/parameters.h"
#include "gpu/tours/tour_problem.h"

#include <functional>

// Legs of a cost matrix that have no road. Readers give them an infinite cost.
namespace evoscope {

struct NoRoad {
    std::string mark;
    bool isLegacy = false; ///< For a stored input of edition 0, in which huge costs were only costs.

    void declare(Declarations& declare);

    /// Whether a cell that is no number says that there is no road.
    bool isWordFor(std::string_view cell) const;
};

/// Hears of a doubt about a row of the matrix, or with -1 about all of it.
using CostWarning = std::function<void(int from, const std::string& cause)>;

/// Makes infinite the costs that are marks, and warns of those that may be. `names` is empty if stops have none.
void markForbiddenLegs(int cities, std::vector<double>& costs, const std::vector<std::string>& names,
                       const NoRoad& noRoad, const CostWarning& warn);

/// Throws an InputError if a quick look proves that every route has a forbidden leg. Passing proves nothing.
void requireRoads(const TourProblem& problem);

}
