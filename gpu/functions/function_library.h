#pragma once

namespace evoscope {

/// What a user's function hands over from its shared library.
struct FunctionLibrary {
    const char* variables;
    const char* constraints;
    double solved; ///< NaN if it has no such mark.
    double (*measure)(const double* x, double* excesses);
};

}
