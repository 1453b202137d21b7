#include "app/families/networks/network_files.h"

#include "app/io/json.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

/// Empty for a hidden neuron.
std::string nameOf(const Task& task, const Neuron& neuron)
{
    if (neuron.isInput())
        return task.inputs[neuron.id];
    return neuron.isOutput() ? task.outputs[neuron.id - outputId(0, task.outputCount())] : std::string();
}

Json denseJson(const Task& task, const Network& network)
{
    const DenseShape shape = network.dense().shape;
    Json json{{"kind", "dense"},
              {"inputs", task.inputs},
              {"outputs", task.outputs},
              {"recurrent", shape.isRecurrent},
              {"input_means", network.inputMeans},
              {"input_scales", network.inputScales}};
    auto next = network.weights.begin();
    for (int layer = 0; layer < shape.layers; ++layer) {
        std::vector<std::vector<float>> rows;
        for (int row = 0; row <= shape.fanIn(layer); ++row, next += shape.widths[layer + 1])
            rows.emplace_back(next, next + shape.widths[layer + 1]);
        const std::vector<float> biases = rows.back();
        rows.pop_back();
        json["layers"].push_back({{"weights", rows}, {"biases", biases}});
    }
    return json;
}

Json graphJson(const Task& task, const Network& network)
{
    Json json{{"kind", "graph"},
              {"inputs", task.inputs},
              {"outputs", task.outputs},
              {"neurons", Json::array()},
              {"connections", Json::array()}};
    for (const Neuron& neuron : network.neurons) {
        Json entry{{"id", neuron.id}, {"role", neuron.isInput() ? "input" : neuron.isOutput() ? "output" : "hidden"}};
        if (neuron.isInput() || neuron.isOutput())
            entry["name"] = nameOf(task, neuron);
        if (!neuron.isInput())
            entry.update({{"bias", neuron.bias},
                          {"response", neuron.response},
                          {"activation", activationNames()[u32(neuron.activation)]}});
        json["neurons"].push_back(entry);
    }
    for (const Connection& connection : network.connections)
        json["connections"].push_back({{"from", connection.from},
                                       {"to", connection.to},
                                       {"weight", connection.weight},
                                       {"enabled", connection.enabled != 0},
                                       {"recurrent", connection.isRecurrent()}});
    return json;
}

Json codingJson(const Coding& coding)
{
    Json json{{"means", coding.means}, {"scales", coding.scales}};
    if (coding.classes.empty())
        json.update({{"offset", coding.offset}, {"gain", coding.gain}});
    else
        json.update({{"classes", coding.classes}, {"sharpness", classSharpness}});
    return json;
}

/// A dense network is drawn as its layers.
std::string denseGraphviz(const Network& network)
{
    std::string text = "digraph network {\n  rankdir=LR;\n  node [fontname=Helvetica, shape=box];\n";
    for (std::size_t layer = 0; layer < network.layers.size(); ++layer) {
        text += fmt::format("  l{} [label=\"{} {}\"];\n", layer, network.layers[layer], layer == 0 ? "inputs" : "tanh");
        if (layer > 0)
            text += fmt::format("  l{} -> l{};\n", layer - 1, layer);
    }
    return text + (network.isRecurrent ? "  l1 -> l1;\n}\n" : "}\n");
}

std::string dotString(std::string_view text)
{
    std::string escaped = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\')
            escaped += '\\';
        escaped += letter == '&' ? "&amp;" : std::string(1, letter);
    }
    return escaped + '"';
}

}

Json networkJson(const Task& task, const Network& network)
{
    Json json = network.isDense() ? denseJson(task, network) : graphJson(task, network);
    if (task.coding)
        json["coding"] = codingJson(*task.coding);
    if (!task.actionLows.empty())
        json["actions"] = {{"lows", task.actionLows}, {"ranges", task.actionRanges}};
    return json;
}

std::string writeNetworkJson(const Task& task, const Network& network)
{
    return toText(networkJson(task, network), network.isDense() ? -1 : 2) + '\n';
}

std::string writeGraphviz(const Task& task, const Network& network)
{
    if (network.isDense())
        return denseGraphviz(network);
    std::string text =
        "digraph network {\n  rankdir=LR;\n  node [fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n";
    std::string inputs;
    std::string outputs;
    for (const Neuron& neuron : network.neurons) {
        std::string label = nameOf(task, neuron);
        if (!neuron.isInput())
            label += fmt::format("{}{}, bias {:.3g}", label.empty() ? "" : "\n",
                                 activationNames()[u32(neuron.activation)], neuron.bias);
        (neuron.isInput()    ? inputs
         : neuron.isOutput() ? outputs
                             : text) += fmt::format("  n{} [label={}{}];\n", neuron.id, dotString(label),
                                                    neuron.isInput() || neuron.isOutput() ? ", shape=box" : "");
    }
    text += "  {\n  rank=source;\n" + inputs + "  }\n  {\n  rank=sink;\n" + outputs + "  }\n";
    for (const Connection& connection : network.connections)
        text += fmt::format("  n{} -> n{} [label=\"{:.3g}\", color=\"{}\", penwidth={:.2f}{}{}];\n", connection.from,
                            connection.to, connection.weight, connection.weight < 0 ? "#D55E00" : "#0072B2",
                            0.5 + 2.5 * std::tanh(std::abs(connection.weight) / 3),
                            connection.enabled ? "" : ", style=dashed",
                            connection.isRecurrent() ? ", constraint=false" : "");
    return text + "}\n";
}

}
