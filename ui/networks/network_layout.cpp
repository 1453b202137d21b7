#include "ui/networks/network_layout.h"

#include <map>

namespace evoscope {
namespace {

void markWhatMatters(const Genome& genome, std::vector<NeuronPlace>& places)
{
    for (i64 slot = 0; slot < genome.neurons.size; ++slot)
        places[slot].matters = genome.neurons[slot].isOutput();
    for (bool hasSpread = true; std::exchange(hasSpread, false);) {
        for (i64 index = genome.connections.size; index-- > 0;) {
            const Connection& connection = genome.connections[index];
            bool& source = places[placeOf(genome.neurons, connection.from)].matters;
            if (connection.enabled && !source && places[placeOf(genome.neurons, connection.to)].matters)
                source = hasSpread = true;
        }
    }
}

}

Network asGraph(Network network)
{
    constexpr std::size_t mostWeights = 300;
    if (!network.isDense() || network.isRecurrent || network.weights.size() > mostWeights)
        return network;
    const DenseShape shape = network.dense().shape;
    const auto idOf = [&](int depth, int neuron) {
        return depth == shape.layers ? outputId(neuron, shape.widths[depth]) : depth * firstHiddenId + neuron;
    };
    Network graph;
    for (int input = 0; input < shape.widths[0]; ++input)
        graph.neurons.push_back({idOf(0, input)});
    for (int layer = 0; layer < shape.layers; ++layer) {
        const int width = shape.widths[layer + 1];
        for (int to = 0; to < width; ++to) {
            const auto weightFrom = [&](int row) {
                return network.weights[shape.firstWeight(layer) + row * width + to];
            };
            graph.neurons.push_back({idOf(layer + 1, to), weightFrom(shape.fanIn(layer)), 1, Activation::Tanh});
            for (int from = 0; from < shape.fanIn(layer); ++from)
                graph.connections.push_back({idOf(layer, from), idOf(layer + 1, to), weightFrom(from)});
        }
    }
    return graph;
}

std::vector<NeuronPlace> layOut(const Genome& genome, bool isEven)
{
    std::vector<int> depths;
    for (const Neuron& neuron : genome.neurons)
        depths.push_back(neuron.isInput() ? 0 : 1);
    int deepest = 0;
    for (const Connection& connection : genome.connections) {
        int& depth = depths[placeOf(genome.neurons, connection.to)];
        if (!connection.isRecurrent())
            depth = std::max(depth, depths[placeOf(genome.neurons, connection.from)] + 1);
    }
    for (i64 slot = 0; slot < genome.neurons.size; ++slot)
        deepest = std::max(deepest, genome.neurons[slot].isOutput() ? 0 : depths[slot]);

    std::map<int, std::vector<int>> layers;
    for (int slot = 0; slot < genome.neurons.size; ++slot)
        layers[genome.neurons[slot].isOutput() ? deepest + 1 : depths[slot]].push_back(slot);

    constexpr std::size_t mostInFile = 10;
    std::vector<NeuronPlace> places(genome.neurons.size);
    for (auto& [depth, slots] : layers) {
        const bool isHidden = depth > 0 && depth <= deepest;
        const bool isScattered = !isEven && isHidden && slots.size() <= mostInFile / 2;
        const std::size_t files =
            isHidden && !isEven ? (slots.size() - 1) / mostInFile + 1 : 1; // A crowded layer is staggered.
        const auto wish = [&](int slot) { return double(scramble(genome.neurons[slot].id) >> 40) * 0x1p-24; };
        if (!isEven && isHidden)
            std::ranges::sort(slots, {}, wish);
        for (std::size_t rank = 0; rank < slots.size(); ++rank) {
            // A hidden neuron stays near the height that its id wishes for, and clear of straight lines.
            const double even = (double(rank) + 0.5) / double(slots.size());
            const double height = isScattered ? (even + wish(slots[rank])) / 2 : even;
            places[slots[rank]].place = {(depth + 0.8 * ((double(rank % files) + 0.5) / double(files) - 0.5)) /
                                             (deepest + 1),
                                         1 - (isScattered ? 0.5 + (height - 0.5) * 1.05 : height)};
        }
    }
    markWhatMatters(genome, places);
    return places;
}

}
