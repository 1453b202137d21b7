#pragma once

#include "gpu/networks/evaluator.h"
#include "gpu/tasks/module.h"

// An outline is a task's facts as JSON. A run file stores it, so that the run can be shown without running its code.
namespace evoscope {

struct OutlinedTask {
    Task task;
    std::string outline;
    std::string warning;
};

/// The task has no evaluator yet. Errors name `origin`.
OutlinedTask outlinedTask(const std::string& name, const std::string& origin, const TaskFacts& facts,
                          double picturesPerSecond = 0);
Task taskFromOutline(const std::string& name, const std::string& origin, std::string_view outline);

}
