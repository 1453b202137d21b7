#include "gpu/core/launch.h"
#include "gpu/networks/neat/graph_evolution.h"
#include "gpu/networks/neat/species.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

EVO_DEVICE void breed(const Warp& team, int index, const NeatOptions& options, const Speciation<View>& speciation,
                      const GraphGeneration& generation)
{
    const Species species = speciation.species[breederAmong(speciation.living(), index)];
    const auto indexOf = [&](int rank) { return speciation.members[species.first + rank]; };
    if (const int place = index - species.firstChild; place < lesser(options.elitism, species.size))
        return generation.carryOver(team, index, indexOf(place));

    Random random(options.evaluation.common.seed, generation.number, index, Purpose::Breeding);
    const int pool = lesser(greater(int(ceilf(options.survival * float(species.size))), 2), species.size);
    const int a = random.below(pool);
    const int b = random.chance(options.crossoverRate) ? random.below(pool) : a;
    generation.breed(team, index, options, random, indexOf(lesser(a, b)), indexOf(greater(a, b)));
}

EVO_DEVICE void conclude(const Block& team, int, const NeatOptions& options, const Speciation<View>& speciation,
                         const GraphGeneration& generation, const GenerationContext& context)
{
    Statistics statistics = generation.review(team, context);
    if (!team.leads())
        return;

    const int population = options.evaluation.common.population;
    const Census& census = speciation.census[0];
    statistics.mean = 0;
    for (const Species& species : speciation.living())
        statistics.mean += double(species.mean) * species.size / population;
    statistics.diversity = census.species;
    statistics.*neuronsColumn = double(census.neurons) / population;
    statistics.*connectionsColumn = double(census.connections) / population;
    context.record(statistics, population, populationStatus(generation.scores, context, options.evaluation.restarts));
    generation.haltIfCramped(census.largest, options, context);
}

/// `sample` ends with each species' best, and `genomes` are its own. Those that it holds twice count once.
void takeSample(const std::vector<Sampled>& sample, const PackedGenomes& genomes, Snapshot& snapshot,
                NetworkSnapshot& details)
{
    std::map<std::pair<int, int>, i64> places; // By rank.
    for (i64 place = 0; place < std::ssize(sample); ++place) {
        places.emplace(std::pair(sample[place].member.rank, sample[place].index), place);
        if (place >= std::ssize(sample) - std::ssize(details.species))
            details.speciesChampions.append(genomes[place]);
    }
    for (const auto& [rank, place] : places) {
        snapshot.members.push_back(sample[place].member);
        details.graphs.append(genomes[place]);
    }
}

class Neat final : public GraphEvolution {
public:
    static double checkpointBytes(const Problem& problem, const NeatOptions& options)
    {
        return bytesNeeded(problem, options) / 4; // One generation, which has not grown yet.
    }

    Neat(const Problem& problem, const NeatOptions& options, std::unique_ptr<Stream> stream)
        : GraphEvolution(problem.as<Task>(), options, std::move(stream)), m_options(options),
          m_species(queue(), population())
    {
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        const GraphGeneration generation = membersOf(context);
        if (context.isFirst)
            initialise(m_options, context);
        else
            forEachWarp<breed>(queue(), {unborn(context)}, m_options, m_species.speciation(), generation);
        play(context);
        m_species.update(m_options, generation.parents, generation.genomes, generation.scores, context);
        forEachBlock<conclude>(queue(), {}, m_options, m_species.speciation(), generation, context);
        return true;
    }

    void settle() override { makeRoom(m_species.census().largest); }

    void fillSnapshot(Snapshot& snapshot, int mostMembers) override
    {
        if (snapshot.generation == 0)
            return;
        snapshot.histogram = evaluation().histogram(snapshot.generation);
        NetworkSnapshot details = championDetails();
        m_species.describe(details);
        constexpr int mostGenes = 20'000;
        const int species = int(details.species.size());
        const int affordable = std::min(mostMembers, mostGenes / genesOfLargest());
        const int spread = population() <= affordable ? population() : std::max(affordable - species, 2);
        const DeviceArray<Sampled> sampled = evaluation().sample(snapshot.generation, spread, species);
        m_species.complete(view(sampled), evaluation().scores(snapshot.generation));
        const std::vector<Sampled> sample = download(sampled, queue());
        std::vector<int> indices(sample.size());
        std::ranges::transform(sample, indices.begin(), &Sampled::index);
        takeSample(sample, genomesAt(indices), snapshot, details);
        snapshot.details = std::move(details);
    }

    void save(Archive& archive) override
    {
        GraphEvolution::save(archive);
        if (progress().generation > 0)
            m_species.save(archive);
    }

    void load(const Archive& archive) override
    {
        GraphEvolution::load(archive);
        if (progress().generation > 0)
            m_species.load(archive);
    }

    NeatOptions m_options;
    SpeciesSet m_species;
};

}

Algorithm neatAlgorithm()
{
    return algorithmOf<Neat, NeatOptions, Task>(
        {.name = "neat",
         .summary = "NEAT: evolves a network's structure together with its weights",
         .diversityName = "Species",
         .columns = graphColumns(),
         .changes = graphChanges(),
         .unchangedSince = "0.2.0",
         .fitToDevice = fitPopulationOfBodies});
}

}
