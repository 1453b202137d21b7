#pragma once

// Dense networks that a warp runs together. NVRTC reads this header too.

#include "gpu/core/team.h"
#include "gpu/networks/dense/dense_networks.h"

namespace evoscope {

/// One layer on the CPU's vector unit: out = tanh(in * weights + biases).
void denseLayerOnHost(const float* weights, const float* in, int inputs, float* out, int outputs);

inline namespace EVO_BACKEND {

#ifdef __CUDACC__
__device__ inline float quickTanh(float z)
{
    asm("tanh.approx.f32 %0, %0;" : "+f"(z));
    return z;
}
#endif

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

/// The same for a lane that plays alone, in as much scratch memory.
class LanePolicy {
public:
    template <class Lane>
    EVO_DEVICE LanePolicy(const Lane& lane, const DenseNetworks& networks, int network)
        : m_shape(networks.shape), m_weights(lane.scratch), m_values(lane.scratch.after(networks.weightCount))
    {
        for (int index = 0; index < networks.weightCount; ++index)
            m_weights[index] = networks.weight(network, index);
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
            for (int neuron = 0; neuron < width; ++neuron) {
                float sum = weights[fanIn * width + neuron];
                for (int input = 0; input < fanIn; ++input)
                    sum += weights[input * width + neuron] * in[input];
                in[fanIn + neuron] = tanhf(sum);
            }
            weights = weights.after((fanIn + 1) * width);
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
    const DenseShape& m_shape;
    Strided m_weights;
    Strided m_values;
};

#ifdef __CUDACC__

/// Two hidden layers of up to 32, a lane for each neuron, with the weights in registers for the whole episode.
template <int inputs, int outputs>
class WarpPolicy {
public:
    __device__ WarpPolicy(const Warp& team, const DenseNetworks& networks, int network)
    {
        const int lane = team.rank();
        const int first = networks.shape.widths[1];
        const int second = networks.shape.widths[2];
        const int secondAt = (inputs + 1) * first;
        const int thirdAt = secondAt + (first + 1) * second;
        const auto weightIf = [&](bool exists, int index) { return exists ? networks.weight(network, index) : 0.0f; };
        EVO_UNROLL
        for (int row = 0; row <= inputs; ++row)
            m_first[row] = weightIf(lane < first, row * first + lane);
        EVO_UNROLL
        for (int row = 0; row < 32; ++row)
            m_second[row] = weightIf(lane < second && row < first, secondAt + row * second + lane);
        m_secondBias = weightIf(lane < second, secondAt + first * second + lane);
        EVO_UNROLL
        for (int output = 0; output < outputs; ++output) {
            m_third[output] = weightIf(lane < second, thirdAt + lane * outputs + output);
            m_thirdBias[output] = weightIf(lane == 0, thirdAt + second * outputs + output);
        }
    }

    __device__ void reset() const {}

    __device__ void operator()(const float* seen, int, float* action, int)
    {
        float sum = m_first[inputs];
        EVO_UNROLL
        for (int input = 0; input < inputs; ++input)
            sum += m_first[input] * seen[input];
        m_half ^= 32;                                   // Two buffers in turn need only one barrier.
        __shared__ __align__(16) float exchange[2][64]; // A block has two warps.
        float* const shared = exchange[threadIdx.x / 32] + m_half;
        shared[Warp::rank()] = quickTanh(sum);
        Warp::sync();

        float even = m_secondBias;
        float odd = 0;
        EVO_UNROLL
        for (int row = 0; row < 32; row += 4) {
            const float4 values = *reinterpret_cast<const float4*>(shared + row);
            even = fmaf(m_second[row + 2], values.z, fmaf(m_second[row], values.x, even));
            odd = fmaf(m_second[row + 3], values.w, fmaf(m_second[row + 1], values.y, odd));
        }
        const float value = quickTanh(even + odd);
        EVO_UNROLL
        for (int output = 0; output < outputs; ++output)
            action[output] = 0.5f + 0.5f * quickTanh(Warp::sum(m_third[output] * value + m_thirdBias[output]));
    }

private:
    int m_half = 0;
    float m_first[inputs + 1];
    float m_second[32];
    float m_secondBias;
    float m_third[outputs];
    float m_thirdBias[outputs];
};

#endif

}
}
