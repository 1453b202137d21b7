#pragma once

#include "gpu/core/ragged.h"
#include "gpu/networks/dense/dense_networks.h"
#include "gpu/networks/genome.h"

#include <string>

namespace evoscope {

/// One network, of either kind: a graph of neurons, or dense layers.
struct Network {
    std::vector<Neuron> neurons;
    std::vector<Connection> connections;

    std::vector<int> layers; ///< Widths, from the inputs to the outputs.
    int isRecurrent = 0;
    std::vector<float> weights;    ///< For each layer: a row for each of its inputs, then a row of biases.
    std::vector<float> inputMeans; ///< A dense network sees (input - mean) * scale; empty for raw inputs.
    std::vector<float> inputScales;

    static void fields(auto visit, auto&... self)
    {
        visit("neurons", self.neurons...);
        visit("connections", self.connections...);
        visit("layers", self.layers...);
        visit("is_recurrent", self.isRecurrent...);
        visit("weights", self.weights...);
        visit("input_means", self.inputMeans...);
        visit("input_scales", self.inputScales...);
    }

    bool isDense() const { return !layers.empty(); }
    bool isEmpty() const { return neurons.empty() && layers.empty(); }
    Genome genome() const { return {view(neurons), view(connections)}; }
    DenseNetworks dense() const;
};

/// Genomes without their spare room.
struct PackedGenomes {
    Ragged<Host, Neuron> neurons;
    Ragged<Host, Connection> connections;

    static void fields(auto visit, auto&... self)
    {
        visit("neurons", self.neurons...);
        visit("connections", self.connections...);
    }

    i64 size() const { return i64(neurons.ends.size()); }
    Genome operator[](i64 index) const { return {rowOf(view(neurons), index), rowOf(view(connections), index)}; }
    Network network(i64 index) const { return {rowOf(neurons, index), rowOf(connections, index)}; }
    GenomeSize largest() const;
    void append(const Genome& genome);
};

inline constexpr GenomeSize largestGenome{30'000, 100'000};

const std::vector<std::string>& activationNames();
std::vector<int> layersOf(const DenseShape& shape);

PackedGenomes pack(const Genomes<Host>& genomes);
Genomes<Host> unpack(const PackedGenomes& packed, GenomeSize room);

/// Whether they are safe to run, and have these inputs and outputs.
bool isSound(const Genome& genome, int inputs, int outputs);
bool isSound(const PackedGenomes& genomes, int inputs, int outputs);
bool isSound(const Network& network, int inputs, int outputs);

}
