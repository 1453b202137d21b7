#pragma once

// Algorithms search the unit cube, and a function is given its variables in their own units. NVRTC reads this header
// too.

#include "gpu/core/measures.h"

namespace evoscope {

/// Mirrors any coordinate into [0, 1], so that an algorithm need not know of bounds.
EVO_SHARED inline double foldIntoUnit(double coordinate)
{
    if (coordinate >= 0 && coordinate <= 1)
        return coordinate;
    const double phase = coordinate - 2 * floor(coordinate / 2);
    return phase > 1 ? 2 - phase : phase;
}

struct VariableBounds {
    double low;
    double high;
    bool isLogarithmic;
    bool isWhole;
    bool isOpen = false; ///< Coordinates outside [0, 1] lie outside the range.

    /// Each whole number owns an equal stretch of the unit interval.
    EVO_SHARED double valueAt(double coordinate) const
    {
        if (isOpen)
            return low + coordinate * (high - low);
        const double unit = foldIntoUnit(coordinate);
        if (isLogarithmic)
            return clip(exp(log(low) + unit * (log(high) - log(low))), low, high);
        return lesser(isWhole ? low + floor(unit * (high - low + 1)) : low + unfusedProduct(unit, high - low), high);
    }
};

struct FunctionValue {
    static constexpr const char* layout = "f8,f8";

    double value;
    double violation; ///< The sum of what the constraints are exceeded by; 0 for a feasible point.
};

/// What an evaluator is given: a row of coordinates for each value that it is to fill in.
struct Points {
    Span<VariableBounds> bounds;
    Span<double> coordinates;
    Span<FunctionValue> values;
    Span<VarietyMeasures> measures; ///< One for each value, or none if they are not wanted.

    EVO_SHARED void report(i64 point, FunctionValue value, const VarietyMeasures& measured) const
    {
        values[point] = value;
        if (measures.size > 0)
            measures[point] = measured;
    }

    EVO_SHARED double variable(i64 point, int index) const
    {
        return bounds[index].valueAt(coordinates[point * bounds.size + index]);
    }
};

}
