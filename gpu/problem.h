#pragma once

#include "gpu/networks/evaluator.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// What is being solved: a tour or a task, never both.
struct Problem {
    std::string name;
    std::shared_ptr<const TourProblem> tour;
    std::shared_ptr<const Task> task;

    bool maximizes() const { return task || tour->maximize; }
};

}
