#include "app/families/networks/export_graph.h"

namespace evoscope {
namespace {

ExportGraph exportOfGraph(const Network& network, int inputs, bool isForTask)
{
    std::vector<Connection> connections = network.connections;
    std::erase_if(connections, [&](const Connection& connection) {
        return !connection.enabled || (connection.isRecurrent() && !isForTask);
    });
    std::map<u32, int> placeInState;
    for (const Connection& connection : connections) {
        if (connection.isRecurrent())
            placeInState.try_emplace(connection.from, int(placeInState.size()));
    }

    ExportGraph exported{.stateSize = int(placeInState.size()), .remembered = std::vector<int>(placeInState.size())};
    const auto valueOf = [&](u32 id) {
        return id < firstHiddenId ? int(id) : exported.stateSize + placeOf(network.genome().neurons, id);
    };
    for (const auto& [id, place] : placeInState)
        exported.remembered[place] = valueOf(id);
    auto next = connections.begin();
    for (const Neuron& neuron : network.neurons) {
        if (neuron.isInput())
            continue;
        const Activation function = neuron.activation;
        exported.confinesOutputs |= isForTask && neuron.isOutput() && function != Activation::Sigmoid &&
                                    function != Activation::Gaussian && function != Activation::Step;
        ExportGraph::Cell& cell = exported.cells.emplace_back(ExportGraph::Cell{neuron});
        for (; next != connections.end() && next->to == neuron.id; ++next) {
            cell.sources.push_back(next->isRecurrent() ? inputs + placeInState[next->from] : valueOf(next->from));
            cell.weights.push_back(next->weight);
        }
    }
    return exported;
}

ExportGraph exportOfDense(const Network& network, bool remembers)
{
    const DenseShape shape = network.dense().shape;
    ExportGraph exported{.stateSize = shape.isRecurrent && remembers ? shape.widths[1] : 0};
    for (int layer = 0; layer < shape.layers; ++layer) {
        const int rows = shape.widths[layer] + (layer == 0 ? exported.stateSize : 0);
        const int width = shape.widths[layer + 1];
        const auto first = network.weights.begin() + shape.firstWeight(layer);
        const auto biases = first + shape.fanIn(layer) * width;
        exported.layers.push_back({{first, first + rows * width}, {biases, biases + width}});
    }
    return exported;
}

}

ExportGraph exportGraphOf(const Task& task, const Network& network)
{
    const bool remembers = !task.coding;
    return network.isDense() ? exportOfDense(network, remembers) : exportOfGraph(network, task.inputCount(), remembers);
}

}
