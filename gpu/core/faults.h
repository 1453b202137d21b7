#pragma once

#include "gpu/core/portable.h"

#include <string>

// Failures that last, and failures on demand, for testing what follows one. EVOSCOPE_FAULT=allocation:N, kernel:N or
// lost:N injects one at the start.

namespace evoscope {

/// Throws a DeviceLost. From then on, isGpuLost() is true.
[[noreturn]] void loseGpu(const std::string& cause);
bool isGpuLost();

enum class Fault { Allocation, Kernel, Lost };

/// Makes the `nth` from now fail, on any of this process's streams; 0 makes none. Returns how many were still to go.
i64 injectFault(Fault fault, i64 nth);

/// Counts an allocation or a launch, and says whether it is the one.
bool isFaultDue(Fault fault);

}
