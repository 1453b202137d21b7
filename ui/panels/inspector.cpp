#include "ui/panels/inspector.h"

#include "ui/numbers.h"
#include "ui/panels/widgets.h"
#include "ui/views/network_layout.h"

namespace evoscope {
namespace {

using Facts = std::vector<std::pair<QString, QString>>;

Facts neuronFacts(const Task& task, const Genome& genome, int slot)
{
    const Neuron& neuron = genome.neurons[slot];
    const auto count = [&](u32 Connection::* end) {
        return QString::number(std::ranges::count_if(
            genome.connections, [&](const Connection& link) { return link.enabled && link.*end == neuron.id; }));
    };
    Facts facts{{"Name", neuronName(task, genome, slot)},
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
    return {{"From", neuronName(task, genome, placeOf(genome.neurons, link.from))},
            {"To", neuronName(task, genome, placeOf(genome.neurons, link.to))},
            {"Weight", formatNumber(link.weight, 4)},
            {"Enabled", link.enabled ? "yes" : "no"},
            {"Recurrent", link.isRecurrent() ? "yes" : "no"}};
}

std::pair<QString, Facts> factsOf(const Scene& scene)
{
    const Focus& focus = scene.focus;
    const Network network = asGraph(scene.network());
    const Genome genome = network.genome();
    const Task& task = *scene.run->problem.task;
    if (focus.node && holdsGene(genome.neurons, *focus.node))
        return {"Neuron", neuronFacts(task, genome, placeOf(genome.neurons, *focus.node))};
    if (focus.edge && holdsGene(genome.connections, *focus.edge))
        return {"Connection",
                connectionFacts(task, genome, genome.connections[placeOf(genome.connections, *focus.edge)])};
    for (const SpeciesSummary& species : scene.snapshot()->species) {
        if (species.id == focus.group)
            return {QString("Species %1").arg(species.id + 1),
                    {{"Members", formatNumber(species.size)},
                     {"Best", formatNumber(species.top)},
                     {"Mean", formatNumber(species.mean)}}};
    }
    return {"Not in this generation", {}};
}

}

Inspector::Inspector(const Scene& scene)
    : m_scene(scene), m_title(plainLabel({}, "title")), m_names(plainLabel({}, "note")), m_values(plainLabel())
{
    withRole(this, "card");
    setFixedWidth(196);
    m_values->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QLabel* hint = plainLabel("Click an empty spot to go back to the champion.", "note");
    hint->setWordWrap(true);
    auto* table = spaced(new QHBoxLayout);
    table->addWidget(m_names);
    table->addWidget(m_values, 1);
    auto* layout = spaced(new QVBoxLayout(this), 10);
    layout->addWidget(m_title);
    layout->addLayout(table);
    layout->addStretch();
    layout->addWidget(hint);
}

void Inspector::refresh()
{
    setVisible(m_scene.focus != Focus() && m_scene.snapshot() && m_scene.run->problem.task);
    if (isHidden())
        return;
    const auto [title, facts] = factsOf(m_scene);
    QStringList names;
    QStringList values;
    for (const auto& [name, value] : facts) {
        names << name;
        values << value.simplified();
    }
    m_title->setText(title);
    m_names->setText(names.join('\n'));
    m_values->setText(values.join('\n'));
}

}
