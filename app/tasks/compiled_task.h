#pragma once

#include "app/tasks/outline.h"

namespace evoscope {

/// Compiles a user's .cuh for the CPU, which also describes and replays it; a GPU gets its kernels on first use.
OutlinedTask compileTask(const std::string& name, const std::string& path, std::string_view text);

}
