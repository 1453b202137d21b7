#pragma once

// NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope {

/// A standard normal number as a function of a key and two counters, so that noise is never stored.
EVO_SHARED inline float noiseAt(u64 key, int sample, int coordinate)
{
    const u64 bits = scramble(key + (u64(sample) << 32 | u32(coordinate)) * 0x9e3779b97f4a7c15UL);
    return sqrtf(-2 * logf(float((bits >> 40) + 1) * 0x1p-24f)) *
           cosf(float(bits & 0xffffff) * (6.2831853f * 0x1p-24f) - 3.1415927f);
}

/// Pairs of vectors on opposite sides of a centre.
struct MirroredSamples {
    Span<float> centre;
    float sigma = 0;
    u64 noiseKey = 0;

    EVO_SHARED float offset(int sample, int coordinate) const
    {
        return (sample % 2 ? -sigma : sigma) * noiseAt(noiseKey, sample / 2, coordinate);
    }

    EVO_SHARED float at(int sample, int coordinate) const { return centre[coordinate] + offset(sample, coordinate); }
};

}
