#include "app/formats/network_files.h"

#include "app/formats/json.h"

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

std::string writeNetworkJson(const Task& task, const Network& network)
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
    return toText(json, 2) + '\n';
}

std::string writeGraphviz(const Task& task, const Network& network)
{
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
