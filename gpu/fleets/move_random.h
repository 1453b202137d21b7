#pragma once

#include "gpu/core/random.h"

namespace evoscope::inline EVO_BACKEND {

/// SplitMix64. A move is too short to afford Philox for its many draws.
class MoveRandom {
public:
    EVO_DEVICE explicit MoveRandom(u64 key) : m_state(key) {}

    EVO_DEVICE u64 wideBits() { return scramble(m_state += 0x9e3779b97f4a7c15UL); }

    /// For a bound of at most 65536.
    EVO_DEVICE int below(int bound)
    {
        if (m_bits <= 1)
            m_bits = wideBits() >> 1 | u64(1) << 63; // The top bit marks the end of three draws.
        const u64 drawn = m_bits & 0x1fffff;
        m_bits >>= 21;
        return int(drawn * u32(bound) >> 21);
    }

    EVO_DEVICE bool percent(int chance) { return below(100) < chance; }

    /// Close to an exponential variate with that mean, by a logarithm that is linear between powers of two.
    EVO_DEVICE i64 exponential(i64 mean)
    {
        const auto uniform = float((wideBits() >> 41) + 1);                         // Exact, and at most 2^23.
        const i64 halvings = (bitCast<int>(0x1p23f) - bitCast<int>(uniform)) >> 15; // In 256ths.
        return mean * halvings / 384;
    }

private:
    u64 m_state;
    u64 m_bits = 0;
};

}
