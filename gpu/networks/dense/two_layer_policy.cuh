#pragma once

// NVRTC reads this header too.

#include "gpu/core/team.h"
#include "gpu/networks/dense/dense_networks.h"
#include "gpu/networks/genome.h"

namespace evoscope::inline on_gpu {

/// Two hidden layers, with the weights in registers for the whole episode. Each of 16 or 32 lanes has two neurons of
/// each layer, so that one reading of a layer's values serves both.
template <int inputs, int outputs, int lanes>
class TwoLayerPolicy {
public:
    using Team = LaneGroup<lanes>;

    __device__ TwoLayerPolicy(const Team& team, const DenseNetworks& networks, int network)
    {
        const int first = networks.shape.widths[1];
        const int second = networks.shape.widths[2];
        const int secondAt = (inputs + 1) * first;
        const int thirdAt = secondAt + (first + 1) * second;
        const auto weightIf = [&](bool exists, int index) { return networks.weightIf(exists, network, index); };

        // The code for a weight's noise is too long to unroll in full.
        float staged[2][rows];
        EVO_UNROLL_BY(4)
        for (int cell = 0; cell < 2 * rows; ++cell) {
            const int neuron = 2 * team.rank() + cell % 2;
            const int row = cell / 2;
            const int input = row - secondRow;
            const int index = row < secondRow  ? row * first + neuron
                              : row < thirdRow ? secondAt + lesser(input, first) * second + neuron
                                               : thirdAt + neuron * outputs + row - thirdRow;
            staged[cell % 2][row] = weightIf(
                row < secondRow ? neuron < first : neuron < second && (input < first || input >= width), index);
        }
        EVO_UNROLL
        for (int cell = 0; cell < 2 * rows; ++cell)
            m_weights[cell % 2][cell / 2] = staged[cell % 2][cell / 2];
        EVO_UNROLL
        for (int output = 0; output < outputs; ++output)
            m_biases[output] = weightIf(team.leads(), thirdAt + second * outputs + output);
    }

    __device__ void reset() const {}

    __device__ void operator()(const float* seen, int, float* action, int)
    {
        const auto& [left, right] = m_weights;
        float2 sum{left[inputs], right[inputs]};
        EVO_UNROLL
        for (int input = 0; input < inputs; ++input)
            add(sum, input, seen[input]);
        m_buffer ^= width; // Two buffers in turn need only one barrier.
        __shared__ __align__(
            16) float exchange[64 / lanes][2 * width + 4]; // For a block's teams, which start in different banks.
        float* const values = exchange[threadIdx.x / lanes] + m_buffer;
        reinterpret_cast<float2*>(values)[Team::rank()] = {quickTanh(sum.x), quickTanh(sum.y)};
        Team::sync();

        float2 even{left[thirdRow - 1], right[thirdRow - 1]};
        float2 odd{};
        EVO_UNROLL
        for (int input = 0; input < width; input += 4) {
            const float4 four = *reinterpret_cast<const float4*>(values + input);
            add(even, secondRow + input, four.x);
            add(odd, secondRow + input + 1, four.y);
            add(even, secondRow + input + 2, four.z);
            add(odd, secondRow + input + 3, four.w);
        }
        const float2 value{quickTanh(even.x + odd.x), quickTanh(even.y + odd.y)};
        EVO_UNROLL
        for (int output = 0; output < outputs; ++output) {
            const float part =
                m_biases[output] + left[thirdRow + output] * value.x + right[thirdRow + output] * value.y;
            action[output] = 0.5f + 0.5f * quickTanh(Team::sum(part));
        }
    }

private:
    static constexpr int width = 2 * lanes;

    // A neuron of the first layer has its inputs and a bias, and so has one of the second. Then come its outputs.
    static constexpr int secondRow = inputs + 1;
    static constexpr int thirdRow = secondRow + width + 1;
    static constexpr int rows = thirdRow + outputs;

    __device__ void add(float2& sum, int row, float value) const
    {
        sum = {fmaf(m_weights[0][row], value, sum.x), fmaf(m_weights[1][row], value, sum.y)};
    }

    int m_buffer = 0;
    float m_weights[2][rows];
    float m_biases[outputs];
};

}
