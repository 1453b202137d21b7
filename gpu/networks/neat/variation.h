#pragma once

#include "gpu/core/members.h"
#include "gpu/core/random.h"
#include "gpu/networks/neat/options.h"

// How one thread makes a genome. A genome's spans must have room to grow by `mostGrowth`.
namespace evoscope::inline EVO_BACKEND {

inline constexpr GenomeSize mostGrowth{1, 3};

/// The kinds of Changes.
enum GenomeChange { GenomeCrossover, NeuronAdded, NeuronRemoved, LinkAdded, LinkRemoved };

template <class Gene>
EVO_DEVICE void insertGene(Span<Gene>& genes, Gene gene)
{
    i64 place = genes.size++;
    for (; place > 0 && genes[place - 1].innovation() > gene.innovation(); --place)
        genes[place] = genes[place - 1];
    genes[place] = gene;
}

template <class Gene>
EVO_DEVICE void eraseGenes(Span<Gene>& genes, auto isDoomed)
{
    i64 kept = 0;
    for (const Gene gene : genes) {
        if (!isDoomed(gene))
            genes[kept++] = gene;
    }
    genes.size = kept;
}

/// The id of the neuron that splits `connection`, or 0 if there is no room for one between its ends.
EVO_DEVICE inline u32 splittingId(const Connection& connection, Span<Neuron> taken)
{
    // The new neuron comes before the target, so a recurrent connection keeps its one step of delay.
    const u32 low = connection.isRecurrent() ? firstHiddenId : greater(connection.from, firstHiddenId);
    const u32 span = lesser(connection.to, hiddenIdLimit) - low;
    u64 hash = connection.innovation();
    for (int attempt = 0; attempt < 8 && span >= 4 && low < hiddenIdLimit; ++attempt) {
        hash = scramble(hash + 1);
        const u32 id = low + span / 4 + u32(hash >> 32) % (span / 2);
        if (!holdsGene(taken, id))
            return id;
    }
    return 0;
}

class Breeder {
public:
    EVO_DEVICE Breeder(const NeatOptions& options, Random& random, Genome& genome)
        : m_options(options), m_structure(options.structure), m_random(random), m_neurons(genome.neurons),
          m_connections(genome.connections)
    {
    }

    /// Fills an empty genome with a member of the first population.
    EVO_DEVICE void initialise()
    {
        const int inputs = m_structure.inputs;
        const int hidden = m_structure.initialHidden;
        for (int input = 0; input < inputs; ++input)
            insertGene(m_neurons, Neuron{.id = u32(input)});
        for (int neuron = 0; neuron < hidden; ++neuron)
            insertGene(m_neurons, newNeuron(hiddenIdLimit / (hidden + 1) * (neuron + 1)));
        for (int output = 0; output < m_structure.outputs; ++output)
            insertGene(m_neurons, newNeuron(outputId(output, m_structure.outputs)));

        // Selection sampling: exactly the wanted share, and every choice of them equally likely.
        int left = int(m_structure.fullConnections());
        int wanted = int(lrintf(m_structure.initialConnections * float(left)));
        for (const Neuron& target : m_neurons.slice(inputs, m_neurons.size - inputs)) {
            const auto offer = [&](const Neuron& source) {
                if (m_random.below(left--) < wanted) {
                    insertGene(m_connections, Connection{source.id, target.id, draw(m_options.weight)});
                    --wanted;
                }
            };
            const int first = target.isOutput() && !m_structure.startsDirect && hidden > 0 ? inputs : 0;
            for (int source = first; source < inputs + (target.isOutput() ? hidden : 0); ++source)
                offer(m_neurons[source]);
            if (m_structure.isRecurrent)
                offer(target);
        }
    }

    /// Fills an empty genome with the fitter parent's genes, each mixed with its match in the other and mutated.
    EVO_DEVICE void inherit(const Genome& fitter, const Genome& other)
    {
        align(fitter.neurons, other.neurons, m_neurons);
        align(fitter.connections, other.connections, m_connections);
    }

    /// Returns what came of it. The links that come or go with a neuron are not counted.
    EVO_DEVICE Changes mutateStructure()
    {
        Changes changes;
        const auto attempt = [&](GenomeChange kind, float rate, const i64& size, auto change) {
            const i64 before = size;
            if (m_random.chance(rate))
                change();
            changes.counts[kind] = size != before;
        };
        attempt(NeuronAdded, m_structure.addNeuronRate, m_neurons.size, [&] {
            if (m_connections.size > 0)
                addNeuron(m_random.below(int(m_connections.size)));
        });
        attempt(NeuronRemoved, m_structure.deleteNeuronRate, m_neurons.size, [&] { deleteNeuron(); });
        attempt(LinkAdded, m_structure.addConnectionRate, m_connections.size, [&] { addConnection(); });
        attempt(LinkRemoved, m_structure.deleteConnectionRate, m_connections.size, [&] { deleteConnection(); });
        return changes;
    }

    EVO_DEVICE void addNeuron(int connectionIndex)
    {
        const Connection split = m_connections[connectionIndex];
        const u32 id = splittingId(split, m_neurons);
        const GenomeSize limit = m_structure.limit();
        if (id == 0 || m_neurons.size >= limit.neurons || m_connections.size + 2 > limit.connections)
            return;
        m_connections[connectionIndex].enabled = 0;
        Neuron neuron = newNeuron(id);
        neuron.bias = 0;
        insertGene(m_neurons, neuron);
        insertGene(m_connections, Connection{split.from, id, 1});
        insertGene(m_connections, Connection{id, split.to, split.weight});
    }

private:
    template <class Gene>
    EVO_DEVICE void align(Span<Gene> fitter, Span<Gene> other, Span<Gene>& child)
    {
        int match = 0;
        for (const Gene gene : fitter) {
            while (match < other.size && other[match].innovation() < gene.innovation())
                ++match;
            const bool isMatched = match < other.size && other[match].innovation() == gene.innovation();
            child[child.size++] = offspring(gene, isMatched ? other[match] : gene);
        }
    }

    EVO_DEVICE Neuron offspring(const Neuron& a, const Neuron& b)
    {
        if (a.isInput())
            return a;
        const u32 coins = m_random.bits();
        Neuron neuron{a.id, mutated((coins & 1 ? a : b).bias, m_options.bias),
                      mutated((coins & 2 ? a : b).response, m_options.response), (coins & 4 ? a : b).activation};
        if (happens(coins, m_structure.activationRate)) {
            do
                neuron.activation = Activation(m_random.below(int(Activation::Count)));
            while (m_structure.activationChoices != 0 &&
                   !(m_structure.activationChoices >> u32(neuron.activation) & 1));
        }
        return neuron;
    }

    EVO_DEVICE Connection offspring(const Connection& a, const Connection& b)
    {
        const u32 coins = m_random.bits();
        bool isEnabled = (coins & 2 ? a : b).enabled;
        // A rate of 0 draws nothing, so that runs without this rule keep their random numbers.
        if (m_options.keepDisabledRate > 0 && a.enabled != b.enabled && m_random.chance(m_options.keepDisabledRate))
            isEnabled = false;
        return {a.from, a.to, mutated((coins & 1 ? a : b).weight, m_options.weight),
                u32(isEnabled != happens(coins, m_structure.toggleRate))};
    }

    /// Uses the high bits of `coins`, whose low bits chose between the parents.
    EVO_DEVICE static bool happens(u32 coins, float probability) { return float(coins >> 8) * 0x1p-24f < probability; }

    EVO_DEVICE float draw(const NumberOptions& number)
    {
        const float unit = number.distribution == Distribution::Normal ? m_random.normal() : 2 * m_random.uniform() - 1;
        return clip(number.mean + number.spread * unit, -number.limit, number.limit);
    }

    EVO_DEVICE float mutated(float value, const NumberOptions& number)
    {
        if (number.rate + number.replaceRate == 0)
            return value;
        const float luck = m_random.uniform();
        if (luck < number.rate)
            return clip(value + number.power * m_random.normal(), -number.limit, number.limit);
        return luck < number.rate + number.replaceRate ? draw(number) : value;
    }

    EVO_DEVICE Neuron newNeuron(u32 id)
    {
        return {id, draw(m_options.bias), draw(m_options.response), m_structure.activation};
    }

    EVO_DEVICE void deleteNeuron()
    {
        const int hidden = int(m_neurons.size) - m_structure.inputs - m_structure.outputs;
        if (hidden == 0)
            return;
        const u32 id = m_neurons[m_structure.inputs + m_random.below(hidden)].id;
        eraseGenes(m_neurons, [&](const Neuron& neuron) { return neuron.id == id; });
        eraseGenes(m_connections, [&](const Connection& link) { return link.from == id || link.to == id; });
    }

    EVO_DEVICE void deleteConnection()
    {
        if (m_connections.size == 0)
            return;
        const u64 doomed = m_connections[m_random.below(int(m_connections.size))].innovation();
        eraseGenes(m_connections, [&](const Connection& connection) { return connection.innovation() == doomed; });
    }

    EVO_DEVICE void addConnection()
    {
        const int neurons = int(m_neurons.size);
        for (int attempt = 0; attempt < 4; ++attempt) {
            const int target = m_structure.inputs + m_random.below(neurons - m_structure.inputs);
            const int sources = m_structure.isRecurrent ? neurons : lesser(target, neurons - m_structure.outputs);
            const Connection added{m_neurons[m_random.below(sources)].id, m_neurons[target].id, draw(m_options.weight)};
            const int place = placeOf(m_connections, added.innovation());
            if (place == m_connections.size || m_connections[place].innovation() != added.innovation()) {
                if (m_connections.size < m_structure.limit().connections)
                    insertGene(m_connections, added);
                return;
            }
            if (!m_connections[place].enabled) {
                m_connections[place].enabled = 1;
                return;
            }
        }
    }

    const NeatOptions& m_options;
    const StructureOptions& m_structure;
    Random& m_random;
    Span<Neuron>& m_neurons;
    Span<Connection>& m_connections;
};

}
