#include "app/families/networks/c_header.h"

#include "app/families/networks/c_functions.h"
#include "app/families/networks/export_graph.h"
#include "gpu/core/text.h"

#include <fmt/format.h>

// Until the last step, $ stands for the prefix of functions and @ for that of macros.
namespace evoscope {
namespace {

std::string cPrefix(const std::string& name)
{
    std::string prefix;
    for (const char letter : lowercase(name)) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            prefix += letter;
        else if (!prefix.empty() && prefix.back() != '_')
            prefix += '_';
    }
    if (prefix.empty() || prefix[0] <= '9')
        prefix.insert(0, "network_");
    return prefix.ends_with('_') ? prefix.substr(0, prefix.size() - 1) : prefix;
}

std::string withPrefix(std::string_view code, const std::string& prefix)
{
    std::string capitals = prefix;
    for (char& letter : capitals)
        letter = letter >= 'a' ? char(letter - 'a' + 'A') : letter;
    std::string text;
    for (const char letter : code)
        text += letter == '$' ? prefix : letter == '@' ? capitals : std::string(1, letter);
    return text;
}

std::string cFloat(float number)
{
    if (!std::isfinite(number))
        return fmt::format("({}.0f / 0.0f)", std::isnan(number) ? 0 : number < 0 ? -1 : 1);
    const std::string digits = fmt::format("{}", number);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

/// In octal is whatever could end the string, start a trigraph, pass for a prefix or depend on an encoding.
std::string cString(std::string_view text)
{
    constexpr std::size_t longestInC99 = 4095;
    std::string literal = "\"";
    for (const char letter : text.substr(0, longestInC99)) {
        const bool isPlain = letter >= ' ' && letter <= '~' && !std::strchr("\"\\?$@", letter);
        literal += isPlain ? std::string(1, letter) : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return literal + '"';
}

template <class Item>
std::string cArray(std::string_view declaration, const std::vector<Item>& items, auto toLiteral)
{
    constexpr std::size_t perLine = 6;
    std::string code = fmt::format("    static const {}[{}] = {{", declaration, items.size());
    for (std::size_t index = 0; index < items.size(); ++index)
        code += (index % perLine == 0 ? "\n        " : " ") + toLiteral(items[index]) + ',';
    return code + "\n    };\n";
}

std::string cFloats(const std::string& name, const std::vector<float>& numbers)
{
    return cArray("float " + name, numbers, cFloat);
}

/// A function, because compilers warn of an array that is not used.
std::string cNames(std::string_view kind, const std::vector<std::string>& names)
{
    return fmt::format("\nstatic inline const char *$_{}_name(int index)\n{{\n{}    return names[index];\n}}\n", kind,
                       cArray("char *const names", names, cString));
}

std::string cLoop(int count, std::string_view statement)
{
    return fmt::format("    for (int i = 0; i < {}; ++i)\n        {};\n", count, statement);
}

/// Fills the start of v with what the network sees: the inputs, and then the state.
std::string cInputs(const Task& task, const Network& network, int stateSize)
{
    const int inputs = task.inputCount();
    std::string code = cLoop(inputs, "v[i] = inputs[i]");
    if (task.coding)
        code += cFloats("column_means", task.coding->means) + cFloats("column_scales", task.coding->scales) +
                cLoop(inputs, "v[i] = v[i] != v[i] ? 0 : (v[i] - column_means[i]) * column_scales[i]");
    if (!network.inputMeans.empty())
        code += cFloats("means", network.inputMeans) + cFloats("scales", network.inputScales) +
                cLoop(inputs, "v[i] = (v[i] - means[i]) * scales[i]");
    return stateSize > 0 ? code + cLoop(stateSize, fmt::format("v[{} + i] = state[i]", inputs)) : code;
}

std::string cCells(const ExportGraph& exported, int next, int outputs)
{
    std::string code = "    float z;\n";
    for (const auto& [neuron, sources, weights] : exported.cells) {
        code += "\n    z = 0;\n";
        for (std::size_t link = 0; link < sources.size(); ++link)
            code += fmt::format("    z += v[{}] * {};\n", sources[link], cFloat(weights[link]));
        code += fmt::format("    z = {} + {} * z;\n    v[{}] = {};\n", cFloat(neuron.bias), cFloat(neuron.response),
                            next++, c_functions::formulaOf(neuron.activation));
    }
    code += '\n';
    for (int place = 0; place < exported.stateSize; ++place)
        code += fmt::format("    state[{}] = v[{}];\n", place, exported.remembered[place]);
    return code + cLoop(outputs, fmt::format("outputs[i] = v[{} + i]", next - outputs)) +
           (exported.confinesOutputs ? fmt::format("    $_confine(outputs, {});\n", outputs) : "");
}

std::string cLayers(const ExportGraph& exported)
{
    std::string code;
    int first = 0;
    for (int index = 0; const ExportGraph::Layer& layer : exported.layers) {
        code += '\n' + cFloats(fmt::format("weights{}", index), layer.weights) +
                cFloats(fmt::format("biases{}", index), layer.biases) +
                fmt::format("    $_layer(weights{0}, biases{0}, v + {1}, {2}, v + {3}, {4});\n", index, first,
                            layer.fanIn(), first + layer.fanIn(), layer.width());
        first += layer.fanIn();
        if (index++ == 0 && exported.stateSize > 0)
            code += cLoop(exported.stateSize, fmt::format("state[i] = v[{} + i]", first));
    }
    return code + '\n' +
           cLoop(exported.layers.back().width(), fmt::format("outputs[i] = 0.5f + 0.5f * v[{} + i]", first));
}

std::string cDecoding(const Coding& coding)
{
    if (coding.classes.empty())
        return fmt::format("    outputs[0] = {} + {} * outputs[0];\n", cFloat(coding.offset), cFloat(coding.gain));
    return fmt::format("    $_softmax(outputs, {}, {});\n", coding.classes.size(), cFloat(classSharpness));
}

std::string cActions(const Task& task)
{
    return cFloats("lows", task.actionLows) + cFloats("ranges", task.actionRanges) +
           cLoop(task.outputCount(), "outputs[i] = lows[i] + ranges[i] * outputs[i]");
}

std::string cRun(const Task& task, const Network& network, const ExportGraph& exported)
{
    const int seen = task.inputCount() + exported.stateSize;
    int values = seen + int(exported.cells.size());
    for (const ExportGraph::Layer& layer : exported.layers)
        values += layer.width();
    return fmt::format("\nstatic inline void $_run(const float *inputs, float *outputs{})\n{{\n    float v[{}];\n",
                       exported.stateSize > 0 ? ", float *state" : "", values) +
           cInputs(task, network, exported.stateSize) +
           (network.isDense() ? cLayers(exported) : cCells(exported, seen, task.outputCount())) +
           (task.coding ? cDecoding(*task.coding) : "") + (task.actionLows.empty() ? "" : cActions(task)) + "}\n";
}

/// Puts before `code` the functions that it calls, and those that they call.
std::string withCFunctions(std::string code)
{
    const std::pair<const char*, std::string_view> callersFirst[]{
        {"$_softmax(", c_functions::softmax}, {"$_confine(", c_functions::confine}, {"$_layer(", c_functions::layer},
        {"$_sin(", c_functions::sin},         {"$_exp(", c_functions::exp},         {"$_clip(", c_functions::clip}};
    for (const auto& [call, definition] : callersFirst) {
        if (code.find(call) != std::string::npos)
            code.insert(0, definition);
    }
    return code;
}

std::string cUsage(const Task& task, bool hasState)
{
    std::string text = "/* A network evolved by Evoscope. It needs no library and no heap.\n *\n"
                       " *     float inputs[@_INPUTS] = {...}, outputs[@_OUTPUTS];\n";
    text += hasState ? " *     float state[@_STATE] = {0};  Keep it between steps, and clear it between episodes.\n"
                       " *     $_run(inputs, outputs, state);\n"
                     : " *     $_run(inputs, outputs);\n";
    text += " *\n * The inputs are raw values, in the order of $_input_name().\n";
    if (task.coding)
        text += task.coding->classes.empty()
                    ? " * NaN is an empty cell. The output is the predicted value.\n"
                    : " * NaN is an empty cell. The outputs are probabilities, in the order of $_class_name().\n";
    if (!task.actionLows.empty())
        text += " * The outputs are the controls of the model's actuators.\n";
    return text + " */\n";
}

}

std::string writeCHeader(const std::string& name, const Task& task, const Network& network)
{
    const ExportGraph exported = exportGraphOf(task, network);
    std::string code = cUsage(task, exported.stateSize > 0) + "#ifndef EVOSCOPE_@_H\n#define EVOSCOPE_@_H\n\n" +
                       fmt::format("#define @_INPUTS {}\n#define @_OUTPUTS {}\n#define @_STATE {}\n", task.inputCount(),
                                   task.outputCount(), exported.stateSize) +
                       cNames("input", task.inputs) + cNames("output", task.outputs);
    if (task.coding && !task.coding->classes.empty())
        code += cNames("class", task.coding->classes);
    return withPrefix(code + withCFunctions(cRun(task, network, exported)) + "\n#endif\n", cPrefix(name));
}

}
