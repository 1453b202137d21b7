#pragma once

#include "gpu/core/evolution.h"
#include "gpu/networks/neat/variation.h"

#include <array>

namespace evoscope::inline EVO_BACKEND {

/// The room that the children of genomes up to this size may need.
EVO_SHARED inline GenomeSize roomNeeded(GenomeSize largest, GenomeSize limit)
{
    return {greater(largest.neurons, lesser(largest.neurons + mostGrowth.neurons, limit.neurons)),
            greater(largest.connections, lesser(largest.connections + mostGrowth.connections, limit.connections))};
}

EVO_SHARED inline bool fits(GenomeSize size, GenomeSize room)
{
    return size.neurons <= room.neurons && size.connections <= room.connections;
}

/// The kinds of GenomeChange.
inline std::vector<ChangeName> graphChanges()
{
    return {{"crossover", "crossovers"},
            {"neuron added", "neurons added"},
            {"neuron removed", "neurons removed"},
            {"link added", "links added"},
            {"link removed", "links removed"}};
}

EVO_DEVICE inline void commit(const Genomes<View>& genomes, int index, const Genome& genome)
{
    genomes.sizes[index] = {int(genome.neurons.size), int(genome.connections.size)};
}

template <class Team>
EVO_DEVICE void copyGenome(const Team& team, const Genome& genome, const Genomes<View>& to, int index)
{
    const Genome place = to.resized(index, {});
    copyTogether(team, genome.neurons, place.neurons.data);
    copyTogether(team, genome.connections, place.connections.data);
    if (team.leads())
        commit(to, index, genome);
}

/// What the kernels of one generation work on. `fitness` is that of the parents.
struct GraphGeneration {
    i64 number;
    Genomes<View> parents;
    Span<float> fitness;
    Genomes<View> genomes;
    Scores<View> scores;
    Effort effort;
    Genomes<View> champion;
    BirthRecords births;

    EVO_DEVICE void carryOver(const Warp& team, int index, int parent) const
    {
        copyGenome(team, parents[parent], genomes, index);
        if (team.leads())
            births.carryOver(number, index, parent);
    }

    /// With one parent twice, the child is only a mutation.
    EVO_DEVICE void breed(const Warp& team, int index, const NeatOptions& options, Random& random, int fitter,
                          int other) const
    {
        Genome child = genomes.resized(index, {});
        Breeder breeder(options, random, child);
        breeder.inherit(parents[fitter], fitter == other ? Genome() : parents[other]);
        Changes changes = breeder.mutateStructure();
        changes.counts[GenomeCrossover] = fitter != other;
        if (team.leads()) {
            births.bear(number, index, fitter, fitness[fitter], changes);
            commit(genomes, index, child);
        }
    }

    /// Weighs the contender, and returns the common statistics to the team's first lane.
    EVO_DEVICE Statistics review(const Block& team, const GenerationContext& context) const
    {
        if (updateChampion(team, scores, context)) {
            copyGenome(team, genomes[scores.ranking[0]], champion, 0);
            if (team.leads())
                births.crown(number, scores.ranking[0], scores(0));
        }
        return summarise(team, scores, effort, context);
    }

    /// The host must make more room before genomes that are up to this size breed.
    EVO_DEVICE void haltIfCramped(GenomeSize largest, const NeatOptions& options,
                                  const GenerationContext& context) const
    {
        if (!fits(roomNeeded(largest, options.structure.limit()), genomes.room))
            context.halt();
    }
};

/// What the algorithms for NEAT's genomes share: their room, evaluation, the champion and checkpoints.
class GraphEvolution : public Evolution {
public:
    static double bytesNeeded(const Problem& problem, const NeatOptions& options);

    double shareDone() override { return m_evaluation.shareDone(attempt()); }

protected:
    GraphEvolution(const Task& task, const NeatOptions& options, std::unique_ptr<Stream> stream);

    int population() const { return m_population; }
    Evaluation& evaluation() { return m_evaluation; }
    GraphGeneration membersOf(const GenerationContext& context) const;

    /// How many genomes this call of step() is to make.
    int unborn(const GenerationContext& context) const { return context.slice.isResumed ? 0 : population(); }

    void initialise(const NeatOptions& options, const GenerationContext& context);

    /// Trains them all, and tests the fittest.
    void play(const GenerationContext& context);

    /// For settle().
    void makeRoom(GenomeSize largest);

    /// With the champion.
    NetworkSnapshot championDetails();

    /// Of the last generation.
    PackedGenomes genomesAt(const std::vector<int>& indices);
    int genesOfLargest() const { return m_largest.neurons + m_largest.connections + 1; }

    void save(Archive& archive) override;
    void load(const Archive& archive) override;

private:
    Genomes<Device>& current() { return m_generations[progress().generation % 2]; }
    Genomes<Device>& spare() { return m_generations[(progress().generation + 1) % 2]; }
    Genomes<Device> allocate(i64 count, GenomeSize room);
    void enlarge(Genomes<Device>& genomes, GenomeSize room);

    int m_population;
    StructureOptions m_structure; ///< Only what cannot change during a run is read.
    Evaluation m_evaluation;
    DeviceArray<Neuron> m_ancestorNeurons;
    DeviceArray<Connection> m_ancestorConnections;
    std::array<Genomes<Device>, 2> m_generations; ///< Even and odd.
    Genomes<Device> m_champion;
    GenomeSize m_largest;
};

}
