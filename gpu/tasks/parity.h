#pragma once

#include "gpu/tasks/task.h"

namespace evoscope {

/// Each combination of bits is one episode, so fitness is their number minus the sum of the squared errors.
template <int bits>
struct Parity {
    static constexpr const char* outputs = "odd";
    static constexpr int steps = 1;
    static constexpr int stepsPerSecond = 1;
    static constexpr int cases = 1 << bits;

    int combination = 0;

    EVO_SHARED void reset(Start& start) { combination = start.episode % cases; }

    EVO_SHARED void observe(float* inputs) const
    {
        for (int bit = 0; bit < bits; ++bit)
            inputs[bit] = float(combination >> bit & 1);
    }

    EVO_SHARED Step step(const float* outputs) const
    {
        int odd = 0;
        for (int bit = 0; bit < bits; ++bit)
            odd ^= combination >> bit & 1;
        const float error = outputs[0] - float(odd);
        return {cases * (1 - error * error), true};
    }

    /// Solved when every output is on the right side of one half.
    EVO_SHARED static Verdict judge(Span<float> returns)
    {
        Verdict verdict{0, true};
        for (const float value : returns) {
            verdict.score += value / cases;
            verdict.solved &= value > 0.75f * cases;
        }
        return verdict;
    }
};

struct Xor : Parity<2> {
    static constexpr const char* summary = "Exclusive or, which no network without a hidden neuron can compute";
    static constexpr const char* inputs = "a,b";
};

struct Parity3 : Parity<3> {
    static constexpr const char* summary = "Whether an odd number of three bits is set";
    static constexpr const char* inputs = "a,b,c";
};

}
