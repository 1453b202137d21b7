#pragma once

// NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope {

/// What an evaluation finds out besides a score. Only the algorithms that keep many answers ask for it.
struct VarietyMeasures {
    static constexpr int most = 4; ///< Of descriptors, and of objectives.

    float descriptors[most];
    float objectives[most];
    float violation; ///< The sum of what the constraints are exceeded by.
};

/// A constraint holds while its excess is 0 or less. One that is NaN makes the sum NaN.
template <class Number>
EVO_SHARED Number violationOf(const Number* excesses, int count)
{
    Number sum = 0;
    for (int index = 0; index < count; ++index)
        sum += excesses[index] <= 0 ? 0 : excesses[index];
    return sum;
}

}
