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

// A run needs only one policy, and each takes up to a second to compile.
#if defined(EVO_GRAPH_POLICY)
#define EVO_OWN_PLAY(Rules) EVO_OWN_KERNEL(evoscopePlay, 1, Genomes<View>, Episodes, playGraph<Rules>)
#elif defined(EVO_WARP_POLICY)
#define EVO_OWN_PLAY(Rules)                                                                                            \
    EVO_OWN_KERNEL(evoscopePlay, 32, DenseNetworks, Episodes,                                                          \
                   playDense<Rules, WarpPolicy<inputCount<Rules>, outputCount<Rules>>>)
#elif defined(EVO_LANE_POLICY)
#define EVO_OWN_PLAY(Rules) EVO_OWN_KERNEL(evoscopePlay, 1, DenseNetworks, Episodes, playDenseInLane<Rules>)
#elif defined(EVO_DENSE_POLICY)
#define EVO_OWN_PLAY(Rules) EVO_OWN_KERNEL(evoscopePlay, 32, DenseNetworks, Episodes, playDense<Rules, DensePolicy>)
#endif

#define EVO_OWN_TASK(Rules)                                                                                            \
    namespace evoscope {                                                                                               \
    EVO_OWN_PLAY(Rules)                                                                                                \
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
