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
EVO_SHARED constexpr const char* descriptorsOf()
{
    if constexpr (requires { Own::descriptors; })
        return Own::descriptors;
    else
        return "";
}

template <class Own>
EVO_SHARED constexpr const char* objectivesOf()
{
    if constexpr (requires { Own::objectives; })
        return Own::objectives;
    else
        return "";
}

/// Returns the first of the numbers that `fill` writes. Any that it leaves out are NaN, and so are noticed.
template <class Fill>
EVO_SHARED double fillMeasures(float* measures, Fill fill)
{
    double found[4 * VarietyMeasures::most]; // With room for a slip.
    for (double& each : found)
        each = bitCast<double>(~0UL);
    fill(found);
    for (int index = 0; index < VarietyMeasures::most; ++index)
        measures[index] = float(found[index]);
    return found[0];
}

template <class Own>
EVO_SHARED double measureOwn(const double* x, double* excesses, VarietyMeasures& measures)
{
    constexpr bool hasObjectives = countEntries(objectivesOf<Own>()) > 0;
    constexpr bool hasDescriptors = countEntries(descriptorsOf<Own>()) > 0;
    static_assert(
        hasObjectives || requires(Own own) { double(own.value(x)); }, "it needs double value(const double* x)");
    static_assert(
        !hasObjectives || requires(Own own) { own.measure(x, excesses); },
        "the names in objectives go together with void measure(const double* x, double* values)");
    static_assert(!hasObjectives || !requires(Own own) { own.value(x); }, "with objectives, it must have no value()");
    static_assert(
        !hasDescriptors || requires(Own own) { own.describe(x, excesses); },
        "the names in descriptors go together with void describe(const double* x, double* values)");
    constexpr bool hasConstraints = countEntries(constraintsOf<Own>()) > 0;
    static_assert(
        hasConstraints == requires(Own own) { own.constrain(x, excesses); },
        "the names in constraints go together with void constrain(const double* x, double* excess)");
    Own own{};
    if constexpr (hasConstraints)
        own.constrain(x, excesses);
    if constexpr (hasDescriptors)
        fillMeasures(measures.descriptors, [&](double* found) { own.describe(x, found); });
    if constexpr (hasObjectives)
        return fillMeasures(measures.objectives, [&](double* found) { own.measure(x, found); });
    else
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
    VarietyMeasures measures{};
    const double value = measureOwn<Own>(x, excesses, measures);
    points.report(point, {value, violationOf(excesses, constraints)}, measures);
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
    FunctionLibrary library{Own::variables, constraintsOf<Own>(), descriptorsOf<Own>(), objectivesOf<Own>(), NAN,
                            measureOwn<Own>};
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
