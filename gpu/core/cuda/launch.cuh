#pragma once

#include "gpu/core/cuda/cuda_stream.h"
#include "gpu/core/cuda/entry.cuh"

namespace evoscope::inline on_gpu {

static __global__ void standForModule() {}
static const bool isModuleListed = kernelOfEachModule().emplace_back(reinterpret_cast<const void*>(standForModule));

inline CudaStream& native(Stream& stream)
{
    return dynamic_cast<CudaStream&>(stream);
}

template <int lanes, auto kernel, class... Args>
__global__ void __launch_bounds__(lanes >= Block::size() ? lanes : 64) entry(Items items, Args... args)
{
    runItems<lanes, kernel>(items, args...);
}

template <auto kernel, class First, class Second>
__global__ void __launch_bounds__(lanesOfClusterBlock, 1)
    clusterEntry(Items items, const __grid_constant__ First first, const __grid_constant__ Second second)
{
    runClusters<kernel>(items, first, second);
}

template <int lanes, auto kernel, class... Args>
void launch(Stream& stream, Grid grid, const Args&... args)
{
    static_assert((std::is_trivially_copyable_v<Args> && ...), "Kernels take views, not owners.");
    if (grid.count == 0)
        return;
    void (*function)(Items, Args...) = nullptr;
    if constexpr (lanes == lanesOfGrid)
        function = clusterEntry<kernel, Args...>;
    else
        function = entry<lanes, kernel, Args...>;
    LaunchPlan plan = native(stream).plan(grid, lanes);
    const void* arguments[]{&plan.items, &args...};
    native(stream).launch(reinterpret_cast<const void*>(function), plan, arguments);
    checkLaunch(__PRETTY_FUNCTION__, __FILE__, __LINE__);
}

template <auto kernel, class... Args>
__device__ void withoutScratch(Strided, i64 index, const Args&... args)
{
    kernel(index, args...);
}

template <auto kernel, class... Args>
void forEach(Stream& stream, i64 count, const Args&... args)
{
    launch<1, withoutScratch<kernel, Args...>>(stream, {count}, args...);
}

template <auto kernel, class... Args>
void forEachLane(Stream& stream, Grid grid, const Args&... args)
{
    launch<1, kernel>(stream, grid, args...);
}

template <auto kernel, class... Args>
void forEachWarp(Stream& stream, Grid grid, const Args&... args)
{
    launch<32, kernel>(stream, grid, args...);
}

template <auto kernel, class... Args>
void forEachBlock(Stream& stream, Grid grid, const Args&... args)
{
    launch<Block::size(), kernel>(stream, grid, args...);
}

template <auto kernel, class... Args>
void forEachWideBlock(Stream& stream, Grid grid, const Args&... args)
{
    launch<WideBlock::size(), kernel>(stream, grid, args...);
}

}
