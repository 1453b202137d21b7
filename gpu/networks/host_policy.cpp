#include "gpu/networks/host_policy.h"

#include "gpu/networks/dense/dense_policy.h"
#include "gpu/networks/graph_policy.h"

#include <algorithm>
#include <optional>

namespace evoscope {

Network networkOf(const Genomes<View>& genomes, int member)
{
    const Genome genome = genomes[member];
    return {{genome.neurons.begin(), genome.neurons.end()}, {genome.connections.begin(), genome.connections.end()}};
}

Network networkOf(const DenseNetworks& networks, int member)
{
    Network network{.layers = layersOf(networks.shape),
                    .isRecurrent = networks.shape.isRecurrent,
                    .weights = std::vector<float>(networks.weightCount),
                    .inputMeans = {networks.inputMeans.begin(), networks.inputMeans.end()},
                    .inputScales = {networks.inputScales.begin(), networks.inputScales.end()}};
    for (int index = 0; index < networks.weightCount; ++index)
        network.weights[index] = networks.weight(member, index);
    return network;
}

void addToObserved(Span<float> observed, i64 episode, bool isFirstStep, Span<float> inputs)
{
    const i64 columns = 1 + 2 * inputs.size;
    if (episode * columns >= observed.size)
        return;
    const Span<float> sums = observed.row(episode, columns);
    if (isFirstStep)
        std::ranges::fill(sums, 0);
    sums[0] += 1;
    for (i64 column = 1; const float seen : inputs) {
        sums[column++] += seen;
        sums[column++] += seen * seen;
    }
}

struct HostPolicy::Parts {
    int outputs;
    std::vector<float> scaled;
    std::vector<float> scratch;
    DenseNetworks networks;
    Solo team;
    std::optional<GraphPolicy> graph;
    std::optional<DensePolicy> dense;
};

HostPolicy::HostPolicy(const Network& network, int inputs, int outputs)
    : m_parts(new Parts{outputs, std::vector<float>(inputs), {}, {}, Solo()})
{
    Parts& parts = *m_parts;
    if (network.isDense()) {
        parts.networks = network.dense();
        parts.scratch.resize(DensePolicy::bytesFor(parts.networks.shape) / sizeof(float));
        parts.team = Solo(parts.scratch.data());
        parts.dense.emplace(parts.team, parts.networks, 0);
    } else {
        parts.scratch.resize(GraphPolicy::bytesFor({int(network.neurons.size()), int(network.connections.size())}) /
                             sizeof(float));
        parts.graph.emplace(network.genome(), inputs, outputs, Strided{parts.scratch.data(), 1});
    }
    reset();
}

HostPolicy::~HostPolicy() = default;

void HostPolicy::reset()
{
    m_parts->graph ? m_parts->graph->reset() : m_parts->dense->reset();
}

void HostPolicy::operator()(const float* inputs, float* outputs)
{
    Parts& parts = *m_parts;
    if (parts.graph) {
        (*parts.graph)(inputs, outputs);
        return;
    }
    for (int input = 0; input < int(parts.scaled.size()); ++input)
        parts.scaled[input] = parts.networks.scaled(input, inputs[input]);
    (*parts.dense)(parts.scaled.data(), int(parts.scaled.size()), outputs, parts.outputs);
}

std::vector<float> HostPolicy::values() const
{
    std::vector<float> all(m_parts->graph ? m_parts->graph->neuronCount() : m_parts->networks.shape.neuronCount());
    for (int neuron = 0; neuron < int(all.size()); ++neuron)
        all[neuron] = m_parts->graph ? m_parts->graph->value(neuron) : m_parts->dense->value(neuron);
    return all;
}

}
