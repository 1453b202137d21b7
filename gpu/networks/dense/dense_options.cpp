#include "gpu/core/text.h"
#include "gpu/networks/dense/dense_evolution.h"

namespace evoscope {

DenseOptions::DenseOptions(const Task& task, int population, std::string hidden)
    : evaluation(task, population), hidden(std::move(hidden)), shape{1, {task.inputCount(), task.outputCount()}}
{
}

void DenseOptions::declare(Declarations& declare)
{
    evaluation.declare(declare);
    declare.group("Network", Change::NeedsRestart);
    declare.text("hidden", hidden, "The widths of the hidden layers, such as 32,32; none for a linear network.");
    declare.flag("recurrent", isRecurrent, "Let the first layer see its own values of the step before.");
    declare.flag("normalise", normalises, "Scale each input by the mean and spread that it has had in training.");

    declare.real("initial_spread", initialSpread, 0, 100,
                 "The size of the first weights, times the square root of their layer's inputs.");

    const int outputs = shape.widths[shape.layers];
    const Parameter width{.key = "hidden", .type = Parameter::Type::Integer, .low = 1, .high = DenseShape::widest};
    const std::vector<std::string> widths = split(hidden == "0" || hidden == "none" ? "" : hidden, ',');
    if (widths.size() >= DenseShape::mostLayers)
        throw SettingError("hidden",
                           "hidden may list at most " + std::to_string(DenseShape::mostLayers - 1) + " layers.");
    shape = {1, {shape.widths[0]}, isRecurrent};
    for (const std::string& text : widths)
        shape.widths[shape.layers++] = std::stoi(width.canonical(text));
    shape.widths[shape.layers] = outputs;
}

}
