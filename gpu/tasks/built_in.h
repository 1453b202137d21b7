#pragma once

#include "gpu/core/backends.h"
#include "gpu/networks/evaluator.h"

namespace evoscope {

/// Their evaluators are for one back end.
EVO_ON_EACH_BACKEND(std::vector<Task> describeBuiltInTasks())

/// Their evaluators are for any device.
const std::vector<Task>& builtInTasks();

/// Null if there is none of that name.
const Task* findBuiltInTask(const std::string& name);

}
