#pragma once

// The numbers that a stepper is written in. On a GPU a thread steps one body. On the CPU a vector steps eight, and no
// lane's results depend on another's, or on the processor. NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope::lanes {

#if defined(__CUDACC__) || defined(EVO_ONE_LANE)

using Real = float;
using Mask = bool;

EVO_DEVICE inline bool any(Mask mask)
{
    return mask;
}
EVO_DEVICE inline Real squareRoot(Real x)
{
    return sqrtf(x);
}
EVO_DEVICE inline Real minimum(Real a, Real b)
{
    return fminf(a, b);
}
EVO_DEVICE inline Real maximum(Real a, Real b)
{
    return fmaxf(a, b);
}
EVO_DEVICE inline Real sine(Real angle)
{
    return sinf(angle);
}
EVO_DEVICE inline Real cosine(Real angle)
{
    return cosf(angle);
}

#else

#define EVO_INLINE [[gnu::always_inline]] inline

using Real = float __attribute__((vector_size(32)));
using Mask = int __attribute__((vector_size(32)));

#ifdef __AVX__

EVO_INLINE bool any(Mask mask)
{
    return __builtin_ia32_movmskps256(Real(mask)) != 0;
}
EVO_INLINE Real squareRoot(Real x)
{
    return __builtin_ia32_sqrtps256(x);
}
EVO_INLINE Real minimum(Real a, Real b)
{
    return __builtin_ia32_minps256(a, b);
}
EVO_INLINE Real maximum(Real a, Real b)
{
    return __builtin_ia32_maxps256(a, b);
}

#else

EVO_INLINE bool any(Mask mask)
{
    return (mask[0] | mask[1] | mask[2] | mask[3] | mask[4] | mask[5] | mask[6] | mask[7]) != 0;
}

EVO_INLINE Real squareRoot(Real x)
{
    for (int lane = 0; lane < 8; ++lane)
        x[lane] = sqrtf(x[lane]);
    return x;
}

EVO_INLINE Real minimum(Real a, Real b)
{
    return a < b ? a : b;
}
EVO_INLINE Real maximum(Real a, Real b)
{
    return a > b ? a : b;
}

#endif

/// Within a quarter turn of zero, where Taylor's series are short.
EVO_INLINE Real halfOf(Real angle)
{
    constexpr float rounder = 0x1.8p23f;
    const Real turns = (angle * 0.15915494f + rounder) - rounder;
    return (angle * 0.5f - turns * 3.140625f) - turns * 9.6765359e-4f; // Pi in two parts.
}

EVO_INLINE Real sineOfHalf(Real angle)
{
    const Real x = halfOf(angle);
    const Real s = x * x;
    return x +
           x * s * (-1 / 6.0f + s * (1 / 120.0f + s * (-1 / 5040.0f + s * (1 / 362880.0f - s * (1 / 39916800.0f)))));
}

EVO_INLINE Real sine(Real angle)
{
    const Real s = halfOf(angle) * halfOf(angle);
    return sineOfHalf(angle) *
           (2 + s * (-1 + s * (1 / 12.0f + s * (-1 / 360.0f +
                                                s * (1 / 20160.0f + s * (-1 / 1814400.0f + s * (1 / 239500800.0f)))))));
}

EVO_INLINE Real cosine(Real angle)
{
    return 1 - 2 * sineOfHalf(angle) * sineOfHalf(angle);
}

#endif

}
