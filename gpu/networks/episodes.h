#pragma once

// NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope {

/// The episodes that networks are to play. Every network gets the same starts.
struct Episodes {
    u64 key;   ///< The random bits that the starts follow from.
    int count; ///< For each network.
    bool isTest;
    const int* only;     ///< If set, the one network that plays.
    Span<float> returns; ///< A row of `count` for each network that plays.
    int first = 0;       ///< The number of the first. The returns of any earlier ones lie just before `returns`.
};

/// How a network did on starts that it was never trained on.
struct Verdict {
    static constexpr const char* layout = "f4,i4";

    float score;
    int solved;
};

}
