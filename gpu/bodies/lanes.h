#pragma once

// The numbers that a stepper is written in. On a GPU a lane is a thread. On the CPU a vector has eight, and no body's
// results depend on another's, or on the processor. NVRTC reads this header too.

#ifdef __CUDACC__
#include "gpu/core/team.h"
#else
#include "gpu/core/portable.h"
#endif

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

#ifdef __CUDACC__

__device__ inline Real byLane(Real a, Real b, Real c, Real d)
{
    const bool isOdd = threadIdx.x & 1;
    return threadIdx.x & 2 ? (isOdd ? d : c) : (isOdd ? b : a);
}

template <int count>
__device__ Real sumOfLanes(Real x)
{
    return LaneGroup<count>::sum(x);
}

template <int count>
__device__ Real fromLane(Real x, int lane)
{
    return LaneGroup<count>::broadcast(x, lane);
}

#endif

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

// The CPU is fastest with a lane for each body. With these three it can also run, and so check, what a GPU is given.
constexpr Mask ranks{0, 1, 2, 3, 4, 5, 6, 7};

EVO_INLINE Real byLane(Real a, Real b, Real c, Real d)
{
    return ranks & 2 ? (ranks & 1 ? d : c) : (ranks & 1 ? b : a);
}

template <int count>
EVO_INLINE Real fromLane(Real x, int lane)
{
    Real picked;
    for (int rank = 0; rank < 8; ++rank)
        picked[rank] = x[rank / count * count + lane];
    return picked;
}

template <int count>
EVO_INLINE Real sumOfLanes(Real x)
{
    const Real pair = fromLane<count>(x, 0) + fromLane<count>(x, 1);
    return count == 2 ? pair : pair + (fromLane<count>(x, 2) + fromLane<count>(x, 3));
}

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
