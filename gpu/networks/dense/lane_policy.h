#pragma once

// NVRTC reads this header too.

#include "gpu/core/team.h"
#include "gpu/networks/dense/dense_networks.h"

namespace evoscope::inline EVO_BACKEND {

EVO_SHARED inline int weightsOfLane(const DenseShape& shape, int lanes)
{
    int count = 0;
    for (int layer = 0; layer < shape.layers; ++layer)
        count += (shape.fanIn(layer) + 1) * ((shape.widths[layer + 1] + lanes - 1) / lanes);
    return count;
}

/// The scratch memory of each lane of a LanePolicy.
EVO_SHARED inline i64 bytesOfLane(const DenseShape& shape, int lanes)
{
    return 4 * (i64(weightsOfLane(shape, lanes)) + shape.neuronCount() + shape.widths[1]);
}

/// A dense network for a lane that plays alone, or for a few that step a task together. Those take turns with the
/// neurons, and each keeps the weights of its own.
template <class Team>
class LanePolicy {
public:
    EVO_DEVICE LanePolicy(const Team& team, const DenseNetworks& networks, int network)
        : m_shape(networks.shape), m_weights(team.scratch), m_values(team.scratch.after(weightsOfLane(m_shape, lanes)))
    {
        for (int layer = 0, word = 0; layer < m_shape.layers; ++layer) {
            const int width = m_shape.widths[layer + 1];
            const int first = m_shape.firstWeight(layer);
            for (int turn = 0; turn < width; turn += lanes) {
                const int neuron = lesser(turn + team.rank(), width - 1);
                EVO_UNROLL_BY(1)
                for (int input = 0; input <= m_shape.fanIn(layer); ++input)
                    m_weights[word++] = networks.weight(network, first + input * width + neuron);
            }
        }
    }

    EVO_DEVICE void reset() const
    {
        visitMemory([](float& value) { value = 0; });
    }

    EVO_DEVICE void operator()(const float* seen, int inputs, float* action, int outputs) const
    {
        for (int input = 0; input < inputs; ++input)
            m_values[input] = seen[input];
        for (int neuron = inputs; neuron < m_shape.fanIn(0); ++neuron)
            m_values[neuron] = m_values[neuron + m_shape.widths[1]];

        Strided weights = m_weights;
        Strided in = m_values;
        for (int layer = 0; layer < m_shape.layers; ++layer) {
            const int fanIn = m_shape.fanIn(layer);
            const int width = m_shape.widths[layer + 1];
            for (int turn = 0; turn < width; turn += lanes, weights = weights.after(fanIn + 1)) {
                float sum = weights[fanIn];
                EVO_UNROLL_BY(16) // A large network is in global memory, and needs many loads under way.
                for (int input = 0; input < fanIn; ++input)
                    sum += weights[input] * in[input];
                const float value = tanhf(sum);
                for (int lane = 0; lane < lanes && turn + lane < width; ++lane)
                    in[fanIn + turn + lane] = Team::broadcast(value, lane);
            }
            in = in.after(fanIn);
        }
        for (int output = 0; output < outputs; ++output)
            action[output] = 0.5f + 0.5f * in[output];
    }

    template <class Visit>
    EVO_DEVICE void visitMemory(Visit visit) const
    {
        for (int neuron = 0; neuron < m_shape.widths[1]; ++neuron)
            visit(m_values[m_shape.fanIn(0) + neuron]);
    }

private:
    static constexpr int lanes = Team::size();

    const DenseShape& m_shape;
    Strided m_weights;
    Strided m_values;
};

}
