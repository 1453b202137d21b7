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
    for (const SpeciesSummary& species : scene.snapshot()->as<NetworkSnapshot>().species) {
        if (species.id == focus.group)
            return {QString("Species %1").arg(species.id + 1),
                    {{"Members", formatNumber(species.size)},
                     {"Best", formatNumber(species.top)},
                     {"Mean", formatNumber(species.mean)}}};
    }
    return {"Not in this generation", {}};
}

}
