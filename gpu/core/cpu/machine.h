#pragma once

#include "gpu/core/portable.h"

#include <filesystem>

// What Linux says of this computer.

namespace evoscope {

std::string processorName();

/// What this process may still take: the least of what is free, its own limit, and those of its control groups.
i64 memoryToSpare(const std::filesystem::path& root = "/");

}
