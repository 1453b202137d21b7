#include "gpu/networks/grids.h"
#include "ui/networks/network_layout.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

QString labelOfNeuron(const Task& task, const Genome& genome, u32 id)
{
    return QString::fromStdString(neuronName(task, genome, placeOf(genome.neurons, id)));
}

Facts neuronFacts(const Task& task, const Genome& genome, const Neuron& neuron)
{
    const auto count = [&](u32 Connection::* end) {
        return QString::number(std::ranges::count_if(
            genome.connections, [&](const Connection& link) { return link.enabled && link.*end == neuron.id; }));
    };
    Facts facts{{"Name", labelOfNeuron(task, genome, neuron.id)},
                {"Id", QString::number(neuron.id)},
                {"Incoming", count(&Connection::to)},
                {"Outgoing", count(&Connection::from)}};
    if (!neuron.isInput())
        facts.insert(facts.end(), {{"Function", activationNames()[u32(neuron.activation)].c_str()},
                                   {"Bias", formatNumber(neuron.bias, 4)},
                                   {"Response", formatNumber(neuron.response, 4)}});
    return facts;
}

Facts connectionFacts(const Task& task, const Genome& genome, const Connection& link)
{
    return {{"From", labelOfNeuron(task, genome, link.from)},
            {"To", labelOfNeuron(task, genome, link.to)},
            {"Weight", formatNumber(link.weight, 4)},
            {"Enabled", link.enabled ? "yes" : "no"},
            {"Recurrent", link.isRecurrent() ? "yes" : "no"}};
}

/// Empty unless it is alive.
Facts speciesFacts(const Snapshot& snapshot, int id)
{
    const auto& details = snapshot.as<NetworkSnapshot>();
    const auto species = std::ranges::find(details.species, id, &SpeciesSummary::id);
    if (species == details.species.end())
        return {};
    Facts facts{{"Members", formatNumber(species->size)},
                {"Best", formatNumber(species->top)},
                {"Mean", formatNumber(species->mean)}};
    const SpeciesLife life =
        details.speciesLives.empty() ? SpeciesLife() : details.speciesLives[species - details.species.begin()];
    const auto since = [&](i64 generation) {
        return counted(double(snapshot.generation) - double(generation), "generation");
    };
    if (life.bornAt > 0)
        facts.insert(facts.end(),
                     {{"Age", since(life.bornAt)},
                      {"Stagnant for", since(life.improvedAt)},
                      {"Parent", life.parent < 0 ? "none" : "Species " + formatNumber(double(life.parent) + 1)}});
    return facts;
}

Facts memberFacts(const Task& task, const Network& network, const Member& member)
{
    if (network.isDense())
        return {{"Weights", formatNumber(double(network.weights.size()))}};
    Facts facts{
        {"Hidden neurons", formatNumber(double(network.neurons.size()) - task.inputCount() - task.outputCount())},
        {"Connections", formatNumber(double(std::ranges::count_if(network.connections, &Connection::enabled)))}};
    if (member.group >= 0)
        facts.insert(facts.begin(), {"Species", formatNumber(member.group + 1)});
    return facts;
}

}

std::pair<QString, Facts> inspectNetwork(const Scene& scene)
{
    const Focus& focus = scene.focus;
    const Network network = asGraph(networkOf(scene));
    const Genome genome = network.genome();
    const Task& task = scene.run->problem.as<Task>();
    if (focus.node && holdsGene(genome.neurons, *focus.node))
        return {"Neuron", neuronFacts(task, genome, genome.neurons[placeOf(genome.neurons, *focus.node)])};
    if (focus.edge && holdsGene(genome.connections, *focus.edge))
        return {"Connection",
                connectionFacts(task, genome, genome.connections[placeOf(genome.connections, *focus.edge)])};
    if (const auto member = scene.member())
        return {{}, memberFacts(task, networkOf(scene), scene.snapshot()->members[*member])};
    if (const Facts facts = speciesFacts(*scene.snapshot(), focus.group.value_or(-1)); !facts.empty())
        return {QString("Species %1").arg(focus.group.value_or(0) + 1), facts};
    return {"Not in this generation", {}};
}

}
