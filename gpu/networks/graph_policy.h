#pragma once

// NVRTC reads this header too.

#include "gpu/networks/genome.h"

namespace evoscope {

/// Clips a graph's outputs to [0, 1], which tasks rely on and most activations do not keep to. The largest stays the
/// largest, because tasks choose among actions by it.
EVO_SHARED inline void confineOutputs(float* outputs, int count)
{
    float top = outputs[0];
    float bottom = outputs[0];
    for (int output = 1; output < count; ++output) {
        top = greater(top, outputs[output]);
        bottom = lesser(bottom, outputs[output]);
    }
    const float least = bottom < lesser(top, 0.0f) ? 1e-30f : 0;
    for (int output = 0; output < count; ++output)
        outputs[output] =
            outputs[output] < top ? clip(outputs[output], 0.0f, 0x1.fffffep-1f) : clip(outputs[output], least, 1.0f);
}

/// A genome laid out in a lane's scratch memory, ready to run many times.
class GraphPolicy {
public:
    EVO_SHARED static constexpr i64 bytesFor(GenomeSize room)
    {
        return 4 * (4 * i64(room.neurons) + 2 * room.connections);
    }

    EVO_SHARED GraphPolicy(const Genome& genome, int inputs, int outputs, Strided scratch)
        : m_inputs(inputs), m_outputs(outputs), m_neurons(int(genome.neurons.size)), m_values(scratch),
          m_program(scratch.after(m_neurons))
    {
        // For each neuron: its header, bias and response, then the source and the weight of each of its inputs.
        int word = 0;
        int next = 0;
        for (const Neuron neuron : genome.neurons.slice(inputs, m_neurons - inputs)) {
            const int header = word;
            word += 3;
            for (; next < genome.connections.size && genome.connections[next].to == neuron.id; ++next) {
                const Connection connection = genome.connections[next];
                if (!connection.enabled)
                    continue;
                const u32 from = connection.from;
                m_program[word++] = bitCast<float>(from < firstHiddenId ? int(from) : placeOf(genome.neurons, from));
                m_program[word++] = connection.weight;
            }
            m_program[header] = bitCast<float>(u32(word) << 4 | u32(neuron.activation));
            m_program[header + 1] = neuron.bias;
            m_program[header + 2] = neuron.response;
        }
    }

    /// A team lays the genome out together in `program`, which needs no more than bytesFor(). Each lane then runs it
    /// with `values` of its own. A disabled connection keeps its place, so that no lane needs to count them.
    template <class Team>
    EVO_DEVICE GraphPolicy(const Team& team, const Genome& genome, int inputs, int outputs, float* program,
                           Strided values)
        : m_inputs(inputs), m_outputs(outputs), m_neurons(int(genome.neurons.size)), m_values(values),
          m_program{program, 1}
    {
        const auto wordOf = [](int neurons, int connections) { return 3 * neurons + 2 * connections; };
        for (const int index : team.share(int(genome.connections.size))) {
            const Connection connection = genome.connections[index];
            const int word = wordOf(placeOf(genome.neurons, connection.to) - inputs + 1, index);
            program[word] = bitCast<float>(connection.enabled ? placeOf(genome.neurons, connection.from) : 0);
            program[word + 1] = connection.enabled ? connection.weight : 0;
        }
        for (const int index : team.share(m_neurons - inputs)) {
            const Neuron neuron = genome.neurons[inputs + index];
            const auto count = int(genome.connections.size);
            const int first = firstWhere(count, [&](int each) { return genome.connections[each].to >= neuron.id; });
            const int end = firstWhere(count, [&](int each) { return genome.connections[each].to > neuron.id; });
            float* const header = program + wordOf(index, first);
            header[0] = bitCast<float>(u32(wordOf(index + 1, end)) << 4 | u32(neuron.activation));
            header[1] = neuron.bias;
            header[2] = neuron.response;
        }
        team.sync();
    }

    /// Clears what recurrent connections remember.
    EVO_SHARED void reset() const
    {
        for (int neuron = m_inputs; neuron < m_neurons; ++neuron)
            m_values[neuron] = 0;
    }

    EVO_SHARED void operator()(const float* inputs, float* outputs) const
    {
        for (int input = 0; input < m_inputs; ++input)
            m_values[input] = inputs[input];
        int word = 0;
        for (int neuron = m_inputs; neuron < m_neurons; ++neuron) {
            const auto header = bitCast<u32>(m_program[word]);
            const float bias = m_program[word + 1];
            const float response = m_program[word + 2];
            float sum = 0;
            for (word += 3; word < int(header >> 4); word += 2)
                sum += m_values[bitCast<int>(m_program[word])] * m_program[word + 1];
            m_values[neuron] = activate(Activation(header & 15), bias + response * sum);
        }
        for (int output = 0; output < m_outputs; ++output)
            outputs[output] = m_values[m_neurons - m_outputs + output];
    }

    /// Calls `visit` for each value that it may carry from one step to the next: at most one for each neuron.
    template <class Visit>
    EVO_SHARED void visitMemory(Visit visit) const
    {
        for (int neuron = m_inputs; neuron < m_neurons; ++neuron)
            visit(m_values[neuron]);
    }

    EVO_SHARED int neuronCount() const { return m_neurons; }
    EVO_SHARED float value(int neuron) const { return m_values[neuron]; }

private:
    int m_inputs;
    int m_outputs;
    int m_neurons;
    Strided m_values;
    Strided m_program;
};

}
