#pragma once

// NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope {

/// In place of a number of lanes: the Grid says how many.
inline constexpr int lanesOfGrid = 0;

/// The first argument of every kernel on a GPU.
struct Items {
    i64 count;
    i64 scratchBytes;
    char* globalScratch;
    const int* gate;
};

}
