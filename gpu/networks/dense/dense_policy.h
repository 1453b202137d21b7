#pragma once

// Dense networks that a warp runs together. NVRTC reads this header too.

#include "gpu/core/team.h"
#include "gpu/networks/dense/dense_networks.h"
#include "gpu/networks/genome.h"

namespace evoscope {

/// One layer on the CPU's vector unit: out = tanh(in * weights + biases).
void denseLayerOnHost(const float* weights, const float* in, int inputs, float* out, int outputs);

inline namespace EVO_BACKEND {

/// Any shape, with its weights in the team's scratch memory.
class DensePolicy {
public:
    EVO_SHARED static i64 bytesFor(const DenseShape& shape)
    {
        return Arena::bytesFor<float>(shape.weightCount()) +
               Arena::bytesFor<float>(shape.neuronCount() + shape.widths[1]);
    }

    EVO_DEVICE DensePolicy(const Warp& team, const DenseNetworks& networks, int network)
        : m_team(team), m_shape(networks.shape)
    {
        Arena scratch = team.scratch();
        m_weights = scratch.take<float>(networks.weightCount);
        m_values = scratch.take<float>(m_shape.neuronCount() + m_shape.widths[1]);
        for (const int index : team.share(networks.weightCount))
            m_weights[index] = networks.weight(network, index);
    }

    EVO_DEVICE void reset() const
    {
        m_team.sync();
        for (const int neuron : m_team.share(m_shape.widths[1]))
            m_values[m_shape.fanIn(0) + neuron] = 0;
        m_team.sync();
    }

    /// The values lie end to end: the inputs, a recurrent layer's past, and then each layer.
    EVO_DEVICE void operator()(const float* seen, int inputs, float* action, int outputs) const
    {
        m_team.sync();
        for (int input = 0; m_team.leads() && input < inputs; ++input)
            m_values[input] = seen[input];
        for (const int neuron : m_team.share(m_shape.fanIn(0) - inputs))
            m_values[inputs + neuron] = m_values[m_shape.fanIn(0) + neuron];
        m_team.sync();

        const float* weights = m_weights;
        float* in = m_values;
        for (int layer = 0; layer < m_shape.layers; ++layer) {
            const int fanIn = m_shape.fanIn(layer);
            const int width = m_shape.widths[layer + 1];
            compute(weights, in, fanIn, in + fanIn, width);
            weights += (fanIn + 1) * width;
            in += fanIn;
        }
        for (int output = 0; output < outputs; ++output)
            action[output] = 0.5f + 0.5f * in[output];
    }

    /// Calls `visit` for each value that it may carry from one step to the next: those of the first layer.
    template <class Visit>
    EVO_DEVICE void visitMemory(Visit visit) const
    {
        for (int neuron = 0; m_team.leads() && neuron < m_shape.widths[1]; ++neuron)
            visit(m_values[m_shape.fanIn(0) + neuron]);
    }

    EVO_DEVICE float value(int neuron) const
    {
        return m_values[neuron < m_shape.widths[0] ? neuron : neuron - m_shape.widths[0] + m_shape.fanIn(0)];
    }

private:
    EVO_DEVICE void compute(const float* weights, const float* in, int inputs, float* out, int outputs) const
    {
#ifdef __CUDACC__
        for (const int neuron : m_team.share(outputs)) {
            float sum = weights[inputs * outputs + neuron];
            for (int input = 0; input < inputs; ++input)
                sum += weights[input * outputs + neuron] * in[input];
            out[neuron] = quickTanh(sum);
        }
        m_team.sync();
#else
        denseLayerOnHost(weights, in, inputs, out, outputs);
#endif
    }

    const Warp& m_team;
    const DenseShape& m_shape;
    float* m_weights;
    float* m_values;
};

}
}
