#pragma once

#include "gpu/core/members.h"
#include "gpu/core/random.h"
#include "gpu/networks/neat/genes.h"
#include "gpu/networks/neat/options.h"

// How a warp makes a genome. A genome's spans must have room to grow by `mostGrowth`.
namespace evoscope::inline EVO_BACKEND {

inline constexpr GenomeSize mostGrowth{1, 3};

/// The kinds of Changes.
enum GenomeChange { GenomeCrossover, NeuronAdded, NeuronRemoved, LinkAdded, LinkRemoved };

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

/// All lanes of a warp make each call with the same random numbers, except to initialise().
class Breeder {
public:
    EVO_DEVICE Breeder(const NeatOptions& options, Random& random, Genome& genome)
        : m_options(options), m_structure(options.structure), m_random(random), m_neurons(genome.neurons),
          m_connections(genome.connections)
    {
    }

    /// Fills an empty genome with a member of the first population. One lane calls it.
    EVO_DEVICE void initialise()
    {
        const int inputs = m_structure.inputs;
        const int hidden = m_structure.initialHidden;
        for (int input = 0; input < inputs; ++input)
            m_neurons[m_neurons.size++] = {.id = u32(input)};
        for (int neuron = 0; neuron < hidden; ++neuron)
            m_neurons[m_neurons.size++] = newNeuron(hiddenIdLimit / (hidden + 1) * (neuron + 1));
        for (int output = 0; output < m_structure.outputs; ++output)
            m_neurons[m_neurons.size++] = newNeuron(outputId(output, m_structure.outputs));

        // Selection sampling: exactly the wanted share, and every choice of them equally likely.
        int left = int(m_structure.fullConnections());
        int wanted = int(lrintf(m_structure.initialConnections * float(left)));
        for (const Neuron& target : m_neurons.slice(inputs, m_neurons.size - inputs)) {
            const auto offer = [&](const Neuron& source) {
                if (m_random.below(left--) < wanted) {
                    m_connections[m_connections.size++] = {source.id, target.id, draw(m_random, m_options.weight)};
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
        align(fitter.neurons, other.neurons, m_neurons, 0);
        align(fitter.connections, other.connections, m_connections, int(fitter.neurons.size));
        Warp::sync();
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
        setTogether(m_connections[connectionIndex].enabled, 0U);
        Neuron neuron = newNeuron(id);
        neuron.bias = 0;
        insertGene(m_neurons, neuron);
        insertGene(m_connections, Connection{split.from, id, 1});
        insertGene(m_connections, Connection{id, split.to, split.weight});
    }

private:
    template <class Gene>
    EVO_DEVICE void align(Span<Gene> fitter, Span<Gene> other, Span<Gene>& child, int firstPart)
    {
        GeneFinder matches(other);
        child.size = fitter.size;
        for (const int index : Warp::share(int(fitter.size))) {
            const Gene gene = fitter[index];
            const Gene* const match = matches.find(gene.innovation());
            child[index] = offspring(m_random.part(firstPart + index), gene, match ? *match : gene);
        }
    }

    EVO_DEVICE Neuron offspring(Random random, Neuron a, Neuron b) const
    {
        if (a.isInput())
            return a;
        const u32 coins = random.bits();
        Neuron neuron{a.id, mutated(random, coins & 1 ? a.bias : b.bias, m_options.bias),
                      mutated(random, coins & 2 ? a.response : b.response, m_options.response),
                      coins & 4 ? a.activation : b.activation};
        if (happens(coins, m_structure.activationRate)) {
            do
                neuron.activation = Activation(random.below(int(Activation::Count)));
            while (m_structure.activationChoices != 0 &&
                   !(m_structure.activationChoices >> u32(neuron.activation) & 1));
        }
        return neuron;
    }

    EVO_DEVICE Connection offspring(Random random, Connection a, Connection b) const
    {
        const u32 coins = random.bits();
        const float weight = mutated(random, coins & 1 ? a.weight : b.weight, m_options.weight);
        const bool staysDisabled = a.enabled != b.enabled && random.chance(m_options.keepDisabledRate);
        const bool isEnabled = (coins & 2 ? a.enabled : b.enabled) && !staysDisabled;
        return {a.from, a.to, weight, u32(isEnabled != happens(coins, m_structure.toggleRate))};
    }

    /// Uses the high bits of `coins`, whose low bits chose between the parents.
    EVO_DEVICE static bool happens(u32 coins, float probability) { return float(coins >> 8) * 0x1p-24f < probability; }

    EVO_DEVICE static float draw(Random& random, const NumberOptions& number)
    {
        const float unit = number.distribution == Distribution::Normal ? random.normal() : 2 * random.uniform() - 1;
        return clip(number.mean + number.spread * unit, -number.limit, number.limit);
    }

    EVO_DEVICE static float mutated(Random& random, float value, const NumberOptions& number)
    {
        if (number.rate + number.replaceRate == 0)
            return value;
        const float luck = random.uniform();
        if (luck < number.rate)
            return clip(value + number.power * random.normal(), -number.limit, number.limit);
        return luck < number.rate + number.replaceRate ? draw(random, number) : value;
    }

    EVO_DEVICE Neuron newNeuron(u32 id)
    {
        return {id, draw(m_random, m_options.bias), draw(m_random, m_options.response), m_structure.activation};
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
            const Connection added{m_neurons[m_random.below(sources)].id, m_neurons[target].id,
                                   draw(m_random, m_options.weight)};
            const int place = placeOf(m_connections, added.innovation());
            if (place == m_connections.size || m_connections[place].innovation() != added.innovation()) {
                if (m_connections.size < m_structure.limit().connections)
                    insertGene(m_connections, added);
                return;
            }
            if (!m_connections[place].enabled) {
                setTogether(m_connections[place].enabled, 1U);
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
