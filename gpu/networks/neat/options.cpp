#include "gpu/networks/neat/options.h"

#include "gpu/core/text.h"

namespace evoscope {
namespace {

std::string activationList(u32 choices)
{
    std::vector<std::string> names;
    for (u32 function = 0; function < u32(Activation::Count); ++function) {
        if (choices >> function & 1)
            names.push_back(activationNames()[function]);
    }
    return joined(names, ",");
}

u32 activationSet(const std::string& list)
{
    const Parameter each{.key = "Each of activations", .type = Parameter::Type::Choice, .choices = activationNames()};
    u32 choices = 0;
    for (const std::string& name : split(list, ','))
        choices |= 1U << (std::ranges::find(each.choices, each.canonical(name)) - each.choices.begin());
    return choices;
}

}

void NumberOptions::declare(Declarations& declare, const std::string& name, const std::string& group)
{
    declare.group(group, Change::Live);
    declare.real(name + "_rate", rate, 0, 1, "The chance that each " + name + " is nudged.");
    declare.real(name + "_power", power, 0, 100, "The standard deviation of a nudge.");
    declare.real(name + "_replace_rate", replaceRate, 0, 1, "The chance that each " + name + " is drawn anew.");
    declare.choice(name + "_start", distribution, {"uniform", "normal"}, "The distribution of a new " + name + ".");
    declare.real(name + "_mean", mean, -100, 100, "The mean of a new " + name + ".");
    declare.real(name + "_spread", spread, 0, 100, "Half the width of that distribution, or its standard deviation.");
    declare.real(name + "_limit", limit, 0, 1e6, "No " + name + " leaves plus or minus this.");
}

void StructureOptions::declare(Declarations& declare)
{
    declare.group("Network", Change::NeedsRestart);
    declare.flag("recurrent", isRecurrent, "Allow connections that remember the step before.");
    declare.integer("initial_hidden", initialHidden, 0, 1000, "Hidden neurons of the first networks.");
    declare.real("initial_connections", initialConnections, 0, 1,
                 "The share of its possible connections that a first network has.");
    declare.flag("initial_direct", startsDirect,
                 "Join inputs to outputs at first, also when there are hidden neurons.");
    declare.integer("max_hidden", mostHidden, 0, 10'000, "A network grows no more hidden neurons than this.");
    declare.integer("max_connections", mostConnections, 1, largestGenome.connections,
                    "A network grows no more connections than this.");
    declare.choice("activation", activation, activationNames(), "The function of new neurons.");

    declare.group("Structural mutation", Change::Live);
    declare.real("add_connection_rate", addConnectionRate, 0, 1, "The chance that a child gains a connection.");
    declare.real("delete_connection_rate", deleteConnectionRate, 0, 1, "The chance that a child loses a connection.");
    declare.real("add_neuron_rate", addNeuronRate, 0, 1,
                 "The chance that a new neuron splits one of a child's connections.");
    declare.real("delete_neuron_rate", deleteNeuronRate, 0, 1, "The chance that a child loses a hidden neuron.");
    declare.real("toggle_rate", toggleRate, 0, 1, "The chance that each connection is switched on or off.");
    declare.real("activation_rate", activationRate, 0, 1,
                 "The chance that each neuron draws a function from activations.");
    std::string choices = activationList(activationChoices);
    declare.text("activations", choices, "The functions to draw from, such as tanh,relu. Empty means all.");
    activationChoices = activationSet(choices);

    if (fullConnections() > largestGenome.connections)
        throw InputError("The first networks would have more than " + std::to_string(largestGenome.connections) +
                         " connections. Lower initial_hidden.");
}

void SpeciesOptions::declare(Declarations& declare)
{
    declare.group("Species", Change::Live);
    declare.integer("species", wanted, 0, most / 2,
                    "The threshold steers towards this many species; 0 keeps it fixed.");
    declare.real("threshold", threshold, 0, 1e6, "A genome joins a species only within this distance of its champion.");
    declare.real("disjoint_coefficient", disjointCoefficient, 0, 100, "What each unmatched gene adds to the distance.");
    declare.real("weight_coefficient", weightCoefficient, 0, 100, "What the mean difference of matched genes adds.");
    declare.flag("normalise_distance", normalises, "Divide distances by the number of genes, as neat-python does.");
    declare.choice("joining", joining, {"first", "nearest"}, "Join the oldest species within reach, or the nearest.");
    declare.integer("stagnation", stagnation, 1, 1'000'000,
                    "A species ends after this many generations without a record.");
    declare.choice("species_fitness", fitness, {"max", "mean"}, "What counts as a species' record.");
    declare.integer("protected_species", protectedSpecies, 0, most, "This many of the fittest species never stagnate.");
    declare.integer("min_species_size", smallest, 0, 1000,
                    "Children that each living species has, where there is room.");
}

NeatOptions::NeatOptions(const Task& task, Keeps keeps)
    : evaluation(task, 1000), structure{.inputs = task.inputCount(), .outputs = task.outputCount()}
{
    evaluation.keeps = keeps;
    Declarations taskDefaults(task.defaultsFor("neat"));
    declare(taskDefaults);
}

void NeatOptions::declare(Declarations& declare)
{
    evaluation.declare(declare);
    structure.declare(declare);
    declare.group("Reproduction", Change::Live);
    const bool hasSpecies = evaluation.keeps == Keeps::Champion;
    if (hasSpecies) {
        declare.integer("elitism", elitism, 0, 1'000'000, "How many of each species' best survive unchanged.");
        declare.real("survival", survival, 0, 1, "The share of each species that may become parents.");
    }
    declare.real("crossover_rate", crossoverRate, 0, 1, "The chance that a child has two parents.");
    declare.real("keep_disabled_rate", keepDisabledRate, 0, 1,
                 "The chance that a connection inherited as enabled is disabled because the other parent's is.");
    if (hasSpecies)
        species.declare(declare);
    weight.declare(declare, "weight", "Weights");
    bias.declare(declare, "bias", "Biases");
    response.declare(declare, "response", "Responses");
}

}
