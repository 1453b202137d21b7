#pragma once

// Launches a kernel, an EVO_DEVICE function, on the back end that the including file is being compiled for.
//
//     forEach<kernel>(stream, count, args...)        kernel(index, args...), a thread each
//     forEachLane<kernel>(stream, grid, args...)     kernel(scratch, index, args...), a thread with private words
//     forEachWarp<kernel>(stream, grid, args...)     kernel(team, index, args...), 32 lanes each
//     forEachBlock<kernel>(stream, grid, args...)    kernel(team, index, args...), many lanes each
//     forEachWideBlock<kernel>(stream, grid, args...)    the same with 32 warps, which fill a multiprocessor
//
// On the CPU a team is one thread, so a kernel's result must not depend on its team's size.

#include "gpu/core/deep_copy.h"

#ifdef __CUDACC__
#include "gpu/core/cuda/launch.cuh"
#else
#include "gpu/core/cpu/launch.h"
#endif
