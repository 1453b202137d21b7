#pragma once

// The device's half of a launch. NVRTC reads this header too.

#include "gpu/core/cuda/items.h"
#include "gpu/core/team.h"

namespace evoscope::inline on_gpu {

/// Kernels are launched so that they may be set up while the one before is still running.
__device__ inline void awaitEarlierKernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// The kernel must look at the gate itself, because the warps of a cluster could see it differently.
template <auto kernel, class... Args>
__device__ void runClusters(const Items& items, const Args&... args)
{
    extern __shared__ float4 sharedScratch[];
    awaitEarlierKernels();
    const int blocks = Cluster::blockCount();
    for (i64 index = blockIdx.x / blocks; index < items.count; index += gridDim.x / blocks) {
        const Cluster team(items.globalScratch ? items.globalScratch + items.scratchBytes * blockIdx.x
                                               : reinterpret_cast<char*>(sharedScratch),
                           blocks);
        if (items.globalScratch || blocks > 1)
            kernel(team, index, args...);
        else // A copy for the usual case has less to ask at each step.
            kernel(Cluster(sharedScratch, 1), index, args...);
        team.sync();
    }
}

template <int lanes, auto kernel, class... Args>
__device__ void runItems(const Items& items, const Args&... args)
{
    extern __shared__ float4 sharedScratch[];
    awaitEarlierKernels();
    if (items.gate && *items.gate != 0)
        return;

    const int perBlock = blockDim.x / lanes;
    const int slot = threadIdx.x / lanes;
    char* const scratch = items.globalScratch ? items.globalScratch + items.scratchBytes * perBlock * blockIdx.x
                                              : reinterpret_cast<char*>(sharedScratch);
    for (i64 index = i64(blockIdx.x) * perBlock + slot; index < items.count; index += i64(gridDim.x) * perBlock) {
        if constexpr (lanes < 32) {
            kernel(Strided{reinterpret_cast<float*>(scratch) + threadIdx.x, int(blockDim.x)}, index, args...);
        } else if constexpr (lanes == 32) {
            kernel(Warp(scratch + items.scratchBytes * slot), index, args...);
            Warp::sync(); // The next item reuses the scratch.
        } else if (lanes == WideBlock::size() && !items.globalScratch) {
            // A copy that knows where its scratch is needs fewer registers, and a wide block is short of those.
            kernel(BlockOf<lanes>(sharedScratch), index, args...);
            Block::sync();
        } else {
            kernel(BlockOf<lanes>(scratch), index, args...);
            Block::sync();
        }
    }
}

}
