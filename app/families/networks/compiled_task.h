#pragma once

#include "app/families/code/source_file.h"
#include "app/families/networks/outline.h"

namespace evoscope {

inline constexpr SourceFile::Interface taskInterface{"task", "inputs", "gpu/tasks/own_task.h", "EVO_OWN_TASK"};

/// Compiles a user's .cuh for the CPU, which also describes and replays it; a GPU gets its kernels on first use.
OutlinedTask compileTask(const std::string& name, const std::shared_ptr<const SourceFile>& source);

}
