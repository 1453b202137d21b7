#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope::inline EVO_BACKEND {

std::vector<Task> builtInTasks();

}
