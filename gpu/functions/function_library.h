#pragma once

#include "gpu/core/measures.h"

namespace evoscope {

/// What a user's function hands over from its shared library.
struct FunctionLibrary {
    const char* variables;
    const char* constraints;
    const char* descriptors;
    const char* objectives;
    double solved; ///< NaN if it has no such mark.
    double (*measure)(const double* x, double* excesses, VarietyMeasures& measures);
};

}
