#pragma once

// What a user's function is compiled with: NVRTC makes a kernel of it, and the C++ compiler a shared library.
// EVO_OWN_FUNCTION(Name) follows the user's file. docs/functions.md describes the interface.

#include "gpu/functions/points.h"

#ifdef __CUDACC__
#include "gpu/core/cuda/entry.cuh"
#else
#include "gpu/functions/function_library.h"
#endif

namespace evoscope {

inline constexpr double pi = 3.14159265358979323846;

/// Of a list with commas between its entries.
EVO_SHARED constexpr int countEntries(const char* list)
{
    int count = *list != 0;
    for (; *list != 0; ++list)
        count += *list == ',';
    return count;
}

template <class Own>
EVO_SHARED constexpr const char* constraintsOf()
{
    if constexpr (requires { Own::constraints; })
        return Own::constraints;
    else
        return "";
}

template <class Own>
EVO_SHARED double measureOwn(const double* x, double* excesses)
{
    static_assert(requires(Own own) { double(own.value(x)); }, "it needs double value(const double* x)");
    constexpr bool hasConstraints = countEntries(constraintsOf<Own>()) > 0;
    static_assert(
        hasConstraints == requires(Own own) { own.constrain(x, excesses); },
        "the names in constraints go together with void constrain(const double* x, double* excess)");
    Own own{};
    if constexpr (hasConstraints)
        own.constrain(x, excesses);
    return own.value(x);
}

#ifdef __CUDACC__

template <class Own>
EVO_DEVICE void evaluateOwn(Strided, i64 point, const Points& points)
{
    constexpr int variables = countEntries(Own::variables);
    constexpr int constraints = countEntries(constraintsOf<Own>());
    double x[variables];
    double excesses[constraints + 1] = {};
    for (int index = 0; index < variables; ++index)
        x[index] = points.variable(point, index);
    const double value = measureOwn<Own>(x, excesses);
    points.values[point] = {value, violationOf(excesses, constraints)};
}

#define EVO_OWN_FUNCTION(Own)                                                                                          \
    extern "C" __global__ void __launch_bounds__(64) evoscopeEvaluate(evoscope::Items items, evoscope::Points points)  \
    {                                                                                                                  \
        evoscope::runItems<1, evoscope::evaluateOwn<Own>>(items, points);                                              \
    }

#else

template <class Own>
constexpr FunctionLibrary libraryOf()
{
    FunctionLibrary library{Own::variables, constraintsOf<Own>(), NAN, measureOwn<Own>};
    if constexpr (requires { Own::solved; })
        library.solved = Own::solved;
    return library;
}

#define EVO_OWN_FUNCTION(Own)                                                                                          \
    extern "C" {                                                                                                       \
    [[gnu::visibility("default")]] evoscope::FunctionLibrary evoscopeFunction = evoscope::libraryOf<Own>();            \
    }

#endif

}
