#pragma once

#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/team.h"

namespace evoscope::inline on_cpu {

inline CpuStream& native(Stream& stream)
{
    return dynamic_cast<CpuStream&>(stream);
}

template <auto kernel, class... Args>
void forEach(Stream& stream, i64 count, const Args&... args)
{
    constexpr i64 worthAThread = 128;
    native(stream).parallelFor(count, worthAThread, 0, [&](i64 first, i64 last, void*) {
        for (i64 index = first; index < last; ++index)
            kernel(index, args...);
    });
}

template <auto kernel, class... Args>
void forEachLane(Stream& stream, Grid grid, const Args&... args)
{
    native(stream).parallelFor(grid.count, 4, grid.scratchBytes, [&](i64 first, i64 last, void* scratch) {
        for (i64 index = first; index < last; ++index)
            kernel(Strided{static_cast<float*>(scratch), 1}, index, args...);
    });
}

template <auto kernel, class... Args>
void forEachWarp(Stream& stream, Grid grid, const Args&... args)
{
    native(stream).parallelFor(grid.count, 1, grid.scratchBytes, [&](i64 first, i64 last, void* scratch) {
        for (i64 index = first; index < last; ++index)
            kernel(Solo(scratch), index, args...);
    });
}

template <auto kernel, class... Args>
void forEachBlock(Stream& stream, Grid grid, const Args&... args)
{
    forEachWarp<kernel>(stream, grid, args...);
}

template <auto kernel, class... Args>
void forEachWideBlock(Stream& stream, Grid grid, const Args&... args)
{
    forEachWarp<kernel>(stream, grid, args...);
}

}
