#pragma once

#include "gpu/core/portable.h"

// Failures on demand, for testing what follows one. EVOSCOPE_FAULT=allocation:N or kernel:N injects one at the start.

namespace evoscope {

enum class Fault { Allocation, Kernel };

/// Makes the `nth` from now fail, on any of this process's streams; 0 makes none. Returns how many were still to go.
i64 injectFault(Fault fault, i64 nth);

/// Counts an allocation or a launch, and says whether it is the one.
bool isFaultDue(Fault fault);

}
