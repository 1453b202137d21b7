#pragma once

// NVRTC reads this header too.

#include "gpu/networks/genome.h"

namespace evoscope {

/// A small feed-forward network of sigmoids as a triangular matrix in a GPU thread's registers. It computes what
/// GraphPolicy does, several times sooner: there is nothing to load, and the lanes of a warp never diverge. A sigmoid
/// is (1 + tanh) / 2, so it keeps only the tanh, and folds the rest into the weights and biases that follow.
template <int inputs, int outputs>
class RegisterPolicy {
public:
    static constexpr bool isWorthwhile = inputs <= 8 && outputs <= 4;

    EVO_SHARED static bool suits(const Genome& genome)
    {
        bool isPlain = genome.neurons.size <= inputs + rows;
        for (int slot = inputs; isPlain && slot < genome.neurons.size; ++slot)
            isPlain = genome.neurons[slot].activation == Activation::Sigmoid;
        for (int index = 0; isPlain && index < genome.connections.size; ++index)
            isPlain = !genome.connections[index].isRecurrent();
        return isPlain;
    }

    /// `scratch` needs a word for each of the genome's neurons. They take the last rows.
    EVO_SHARED RegisterPolicy(const Genome& genome, Strided scratch)
        : m_firstRow(inputs + rows - int(genome.neurons.size))
    {
        int next = 0;
        EVO_UNROLL
        for (int row = 0; row < rows; ++row) {
            if (row < m_firstRow)
                continue;
            const Neuron neuron = genome.neurons[inputs + row - m_firstRow];
            for (int slot = 0; slot < genome.neurons.size; ++slot)
                scratch[slot] = 0;
            for (; next < genome.connections.size && genome.connections[next].to == neuron.id; ++next) {
                if (const Connection connection = genome.connections[next]; connection.enabled)
                    scratch[placeOf(genome.neurons, connection.from)] = connection.weight * neuron.response * steepness;
            }
            m_biases[row] = neuron.bias * steepness;
            EVO_UNROLL
            for (int column = 0; column < inputs + row; ++column) {
                if (column < inputs)
                    m_weights[row][column] = scratch[column];
                else if (column >= inputs + m_firstRow)
                    m_biases[row] += m_weights[row][column] = scratch[column - m_firstRow] / 2;
            }
        }
    }

    EVO_SHARED void reset() const {}

    EVO_SHARED void operator()(const float* seen, float* action) const
    {
        float values[inputs + rows] = {};
        EVO_UNROLL
        for (int input = 0; input < inputs; ++input)
            values[input] = seen[input];
        // The smallest networks skip most rows, which are empty.
        if (m_firstRow < rows - 4)
            compute<0, rows - 4>(values);
        compute<rows - 4, rows>(values);
        EVO_UNROLL
        for (int output = 0; output < outputs; ++output)
            action[output] = 0.5f + 0.5f * values[inputs + rows - outputs + output];
    }

private:
    static constexpr int rows = 12;
    static constexpr float steepness = 2.5f;

    template <int first, int end>
    EVO_SHARED void compute(float* values) const
    {
        EVO_UNROLL
        for (int row = first; row < end; ++row) {
            float sum = m_biases[row];
            EVO_UNROLL
            for (int column = 0; column < inputs + row; ++column)
                sum += m_weights[row][column] * values[column];
            values[inputs + row] = quickTanh(sum);
        }
    }

    int m_firstRow;
    float m_biases[rows] = {};
    float m_weights[rows][inputs + rows] = {};
};

}
