#pragma once

// What a user's task is compiled with: NVRTC makes kernels of it, and the C++ compiler a shared library.
// EVO_OWN_TASK(Name) follows the user's file.

#include "gpu/tasks/play.h"

#ifdef __CUDACC__

#include "gpu/core/cuda/entry.cuh"

#define EVO_OWN_KERNEL(name, lanes, First, Second, ...)                                                                \
    extern "C" __global__ void __launch_bounds__(64) name(evoscope::Items items, First first, Second second)           \
    {                                                                                                                  \
        evoscope::runItems<lanes, __VA_ARGS__>(items, first, second);                                                  \
    }

#define EVO_OWN_TASK(Rules)                                                                                            \
    namespace evoscope {                                                                                               \
    using OwnWarpPolicy = WarpPolicy<inputCount<Rules>, outputCount<Rules>>;                                           \
    EVO_OWN_KERNEL(evoscopePlayGraph, 1, Genomes<View>, Episodes, playGraph<Rules>)                                    \
    EVO_OWN_KERNEL(evoscopePlayDense, 32, DenseNetworks, Episodes, playDense<Rules, DensePolicy>)                      \
    EVO_OWN_KERNEL(evoscopePlayWarp, 32, DenseNetworks, Episodes, playDense<Rules, OwnWarpPolicy>)                     \
    EVO_OWN_KERNEL(evoscopeJudge, 32, Span<float>, Verdict*, judgeReturns<Rules>)                                      \
    }

#else

#include "gpu/tasks/module.h"

namespace evoscope {

struct TaskLibrary {
    TaskModule module;
    void (*playGraph)(Strided, i64, const Genomes<View>&, const Episodes&);
    void (*playDense)(const Solo&, i64, const DenseNetworks&, const Episodes&);
    void (*judge)(const Solo&, int, Span<float>, Verdict*);
    decltype(&denseLayerOnHost) denseLayer = nullptr; ///< The program lends its own, which suits the processor.
};

}

#define EVO_OWN_TASK(Rules)                                                                                            \
    namespace evoscope {                                                                                               \
    extern "C" {                                                                                                       \
    [[gnu::visibility("default")]] TaskLibrary evoscopeTask{moduleOf<Rules>(), playGraph<Rules>,                       \
                                                            playDense<Rules, DensePolicy>, judgeReturns<Rules>};       \
    }                                                                                                                  \
    void denseLayerOnHost(const float* weights, const float* in, int inputs, float* out, int outputs)                  \
    {                                                                                                                  \
        evoscopeTask.denseLayer(weights, in, inputs, out, outputs);                                                    \
    }                                                                                                                  \
    }

#endif
