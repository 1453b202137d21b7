#pragma once

// What a user's task is compiled with: NVRTC makes kernels of it, and the C++ compiler a shared library.
// EVO_OWN_TASK(Name) follows the user's file.

#include "gpu/tasks/play.h"

#ifdef __CUDACC__

#include "gpu/core/cuda/entry.cuh"

// Without the second bound, the compiler may give a large kernel only 32 registers.
#define EVO_OWN_KERNEL(name, lanes, First, Second, ...)                                                                \
    extern "C" __global__ void __launch_bounds__(64, 1) name(evoscope::Items items, First first, Second second)        \
    {                                                                                                                  \
        evoscope::runItems<lanes, __VA_ARGS__>(items, first, second);                                                  \
    }

#ifndef EVO_LANES_OF_TASK
#define EVO_LANES_OF_TASK 1
#endif

// A run needs only one policy, and each takes up to a second to compile.
#if defined(EVO_GRAPH_POLICY)
#define EVO_OWN_PLAY(Rules)                                                                                            \
    EVO_OWN_KERNEL(evoscopePlay, EVO_LANES_OF_TASK, Genomes<View>, Episodes, playGraph<Rules, EVO_LANES_OF_TASK>)
#elif defined(EVO_WARP_GRAPH_POLICY)
#define EVO_OWN_PLAY(Rules) EVO_OWN_KERNEL(evoscopePlay, 32, Genomes<View>, Episodes, playGraphInWarp<Rules>)
#elif defined(EVO_TWO_NARROW_LAYER_POLICY)
#define EVO_OWN_PLAY(Rules) EVO_OWN_KERNEL(evoscopePlay, 16, DenseNetworks, Episodes, playTwoNarrowLayers<Rules>)
#elif defined(EVO_TWO_LAYER_POLICY)
#define EVO_OWN_PLAY(Rules) EVO_OWN_KERNEL(evoscopePlay, 32, DenseNetworks, Episodes, playTwoLayers<Rules>)
#elif defined(EVO_LANE_POLICY)
#define EVO_OWN_PLAY(Rules)                                                                                            \
    EVO_OWN_KERNEL(evoscopePlay, EVO_LANES_OF_TASK, DenseNetworks, Episodes, playDenseInLanes<Rules, EVO_LANES_OF_TASK>)
#elif defined(EVO_DENSE_POLICY)
#define EVO_OWN_PLAY(Rules) EVO_OWN_KERNEL(evoscopePlay, 32, DenseNetworks, Episodes, playDense<Rules, DensePolicy>)
#elif defined(EVO_TILED_POLICY)
#define EVO_OWN_PLAY(Rules)                                                                                            \
    extern "C" __global__ void __launch_bounds__(lanesOfClusterBlock, 1) evoscopePlay(                                 \
        Items items, const __grid_constant__ TiledNetworks tiled, const __grid_constant__ Episodes episodes)           \
    {                                                                                                                  \
        runClusters<playTiled<Rules>>(items, tiled, episodes);                                                         \
    }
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
