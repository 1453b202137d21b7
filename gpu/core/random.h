#pragma once

#include "gpu/core/portable.h"

#ifdef __CUDACC__
#include <curand_kernel.h>
#else
#include <Random123/philox.h>
#endif

namespace evoscope {

/// From 0, and below 1.
EVO_SHARED inline double uniformFrom(u64 bits)
{
    return double(bits >> 11) * 0x1p-53;
}

/// Stored runs depend on these numbers: add new purposes at the end.
enum class Purpose : u32 {
    Check,
    Cities,
    Birth,
    Breeding,
    Pairing,
    Cycles,
    Child,
    Training,
    Testing,
    Scoring,
    Noise,
    Sampling,
    Filling,
    Prospecting,
    Moves
};

struct FourWords {
    u32 x, y, z, w;
};

/// The first wideBits() of the Random with these arguments.
u64 drawOnHost(u64 seed, i64 generation, u32 individual, Purpose purpose);

inline namespace EVO_BACKEND {

EVO_DEVICE inline FourWords philox(u64 key, FourWords counter)
{
#ifdef __CUDACC__
    const uint4 words = curand_Philox4x32_10({counter.x, counter.y, counter.z, counter.w}, {u32(key), u32(key >> 32)});
    return {words.x, words.y, words.z, words.w};
#else
    const auto words = r123::Philox4x32()({{counter.x, counter.y, counter.z, counter.w}}, {{u32(key), u32(key >> 32)}});
    return {words[0], words[1], words[2], words[3]};
#endif
}

/// Random numbers as a pure function of who draws them, when and why. The bits are the same on both back ends.
class Random {
public:
    EVO_DEVICE Random(u64 seed, i64 generation, u32 individual, Purpose purpose)
        : m_seed(seed), m_counter{0, individual, u32(generation), u32(purpose) | u32(generation >> 32) << 8}
    {
    }

    EVO_DEVICE u32 bits()
    {
        if (m_left == 0) {
            m_words = philox(m_seed, m_counter);
            ++m_counter.x;
            m_left = 4;
        }
        --m_left;
        const u32 word = m_words.x;
        m_words = {m_words.y, m_words.z, m_words.w, 0}; // Shifted, not indexed, so that they stay in registers.
        return word;
    }

    /// An independent stream for each part of the individual, so that lanes can take one each. It has 1,024 words,
    /// and so has the whole before it runs into the first part's.
    EVO_DEVICE Random part(int index) const
    {
        Random own = *this;
        own.m_counter.x = u32(index + 1) << 8;
        own.m_left = 0;
        return own;
    }

    EVO_DEVICE u64 wideBits()
    {
        const u64 high = bits();
        return high << 32 | bits();
    }

    EVO_DEVICE int below(int bound) { return int(u64(bits()) * u32(bound) >> 32); }

    /// In [0, 1).
    EVO_DEVICE float uniform() { return float(bits() >> 8) * 0x1p-24f; }

    EVO_DEVICE bool chance(float probability) { return uniform() < probability; }

    EVO_DEVICE float normal()
    {
        const float radius = sqrtf(-2 * logf(1 - uniform()));
        return radius * cosf(6.2831853f * uniform());
    }

private:
    u64 m_seed;
    FourWords m_counter;
    FourWords m_words{};
    int m_left = 0;
};

/// A random permutation of [0, size) that any lane can evaluate at any place: a Feistel network, applied until the
/// result is in range.
class Shuffle {
public:
    EVO_DEVICE Shuffle(int size, Random random) : m_size(size), m_key(random.wideBits())
    {
        while (i64(1) << 2 * m_halfBits < size)
            ++m_halfBits;
    }

    EVO_DEVICE int operator[](int index) const
    {
        const u32 mask = (1U << m_halfBits) - 1;
        u32 value = index;
        do {
            for (u64 round = 0; round < 6; ++round) {
                const u32 low = value & mask;
                value = low << m_halfBits | ((value >> m_halfBits ^ u32(scramble(m_key + (round << 32 | low)))) & mask);
            }
        } while (value >= m_size);
        return int(value);
    }

private:
    u32 m_size;
    u64 m_key;
    int m_halfBits = 3;
};

}
}
