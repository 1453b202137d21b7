#include "gpu/networks/network.h"

namespace evoscope {
namespace {

template <class Gene>
bool isAscending(Span<Gene> genes)
{
    const auto isOutOfOrder = [](const Gene& a, const Gene& b) { return a.innovation() >= b.innovation(); };
    return std::ranges::adjacent_find(genes, isOutOfOrder) == genes.end();
}

}

DenseNetworks Network::dense() const
{
    DenseShape shape{int(layers.size()) - 1, {}, isRecurrent != 0};
    std::ranges::copy(layers, shape.widths);
    return {shape, shape.weightCount(), view(weights), 0, 0, view(inputMeans), view(inputScales)};
}

std::vector<int> layersOf(const DenseShape& shape)
{
    return {shape.widths, shape.widths + shape.layers + 1};
}

GenomeSize PackedGenomes::largest() const
{
    GenomeSize most;
    for (i64 index = 0; index < size(); ++index) {
        const Genome genome = (*this)[index];
        most = {std::max(most.neurons, int(genome.neurons.size)),
                std::max(most.connections, int(genome.connections.size))};
    }
    return most;
}

void PackedGenomes::append(const Genome& genome)
{
    appendRow(neurons, genome.neurons);
    appendRow(connections, genome.connections);
}

const std::vector<std::string>& activationNames()
{
    static const std::vector<std::string> names{"sigmoid", "tanh", "relu",    "identity", "gaussian",
                                                "sine",    "step", "clamped", "abs"};
    return names;
}

PackedGenomes pack(const Genomes<Host>& genomes)
{
    PackedGenomes packed;
    const Genomes<View> all = view(genomes);
    for (i64 index = 0; index < all.sizes.size; ++index)
        packed.append(all[index]);
    return packed;
}

Genomes<Host> unpack(const PackedGenomes& packed, GenomeSize room)
{
    Genomes<Host> genomes{room,
                          {},
                          std::vector<Neuron>(packed.size() * room.neurons),
                          std::vector<Connection>(packed.size() * room.connections)};
    for (i64 index = 0; index < packed.size(); ++index) {
        const Genome genome = packed[index];
        genomes.sizes.push_back({int(genome.neurons.size), int(genome.connections.size)});
        std::ranges::copy(genome.neurons, genomes.neurons.begin() + index * room.neurons);
        std::ranges::copy(genome.connections, genomes.connections.begin() + index * room.connections);
    }
    return genomes;
}

bool isSound(const Genome& genome, int inputs, int outputs)
{
    const auto& [neurons, connections] = genome;
    if (neurons.size > largestGenome.neurons || connections.size > largestGenome.connections || !isAscending(neurons) ||
        !isAscending(connections))
        return false;
    const auto hasEnds = [&](const Connection& connection) {
        return connection.to >= firstHiddenId && holdsGene(genome.neurons, connection.from) &&
               holdsGene(genome.neurons, connection.to);
    };
    return placeOf(neurons, inputs) == inputs && placeOf(neurons, firstHiddenId) == inputs &&
           placeOf(neurons, hiddenIdLimit) == neurons.size - outputs &&
           placeOf(neurons, outputId(0, outputs)) == neurons.size - outputs &&
           std::ranges::all_of(neurons, [](const Neuron& neuron) { return neuron.activation < Activation::Count; }) &&
           std::ranges::all_of(connections, hasEnds);
}

bool isSound(const PackedGenomes& genomes, int inputs, int outputs)
{
    if (!isSound(genomes.neurons) || !isSound(genomes.connections) ||
        genomes.neurons.ends.size() != genomes.connections.ends.size())
        return false;
    for (i64 index = 0; index < genomes.size(); ++index) {
        if (!isSound(genomes[index], inputs, outputs))
            return false;
    }
    return true;
}

bool isSound(const Network& network, int inputs, int outputs)
{
    if (!network.isDense())
        return isSound(network.genome(), inputs, outputs);
    const std::vector<int>& layers = network.layers;
    return layers.size() >= 2 && layers.size() <= DenseShape::mostLayers + 1 && layers.front() == inputs &&
           layers.back() == outputs &&
           std::ranges::all_of(layers, [](int width) { return width >= 1 && width <= DenseShape::widest; }) &&
           network.dense().weightCount == int(network.weights.size()) && network.neurons.empty() &&
           network.connections.empty() && network.inputScales.size() == network.inputMeans.size() &&
           (network.inputMeans.empty() || int(network.inputMeans.size()) == inputs);
}

}
