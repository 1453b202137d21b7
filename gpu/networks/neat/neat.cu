#include "gpu/core/algorithm.h"
#include "gpu/core/launch.h"
#include "gpu/networks/neat/species.h"
#include "gpu/networks/neat/variation.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

EVO_DEVICE void commit(const Genomes<View>& genomes, int index, const Genome& genome)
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

EVO_DEVICE void initialiseGenome(const Warp& team, int index, const NeatOptions& options, const Genomes<View>& genomes,
                                 const Genome& ancestor, const BirthRecords& births, i64 generation)
{
    if (team.leads())
        births.bear(generation, index);
    if (ancestor.neurons.size > 0 && index == 0)
        return copyGenome(team, ancestor, genomes, index);

    Random random(options.evaluation.common.seed, generation, index, Purpose::Birth);
    Genome genome = genomes.resized(index, {});
    if (ancestor.neurons.size > 0)
        Breeder(options, random, genome).inherit(ancestor, {});
    else if (team.leads())
        Breeder(options, random, genome).initialise();
    if (team.leads())
        commit(genomes, index, genome);
}

EVO_DEVICE void breed(const Warp& team, int index, const NeatOptions& options, const Speciation<View>& speciation,
                      const Genomes<View>& parents, const Genomes<View>& children, Span<float> fitness,
                      const BirthRecords& births, i64 generation)
{
    const Species species = speciation.species[breederAmong(speciation.living(), index)];
    const auto indexOf = [&](int rank) { return speciation.members[species.first + rank]; };
    if (const int place = index - species.firstChild; place < lesser(options.elitism, species.size)) {
        copyGenome(team, parents[indexOf(place)], children, index);
        if (team.leads())
            births.carryOver(generation, index, indexOf(place));
        return;
    }

    Random random(options.evaluation.common.seed, generation, index, Purpose::Breeding);
    const int pool = lesser(greater(int(ceilf(options.survival * float(species.size))), 2), species.size);
    const int a = random.below(pool);
    const int b = random.chance(options.crossoverRate) ? random.below(pool) : a;
    const int fitter = indexOf(lesser(a, b));
    const int other = indexOf(greater(a, b));
    Genome child = children.resized(index, {});
    Breeder breeder(options, random, child);
    breeder.inherit(parents[fitter], a == b ? Genome() : parents[other]);
    Changes changes = breeder.mutateStructure();
    changes.counts[GenomeCrossover] = a != b;
    if (team.leads()) {
        births.bear(generation, index, fitter, fitness[fitter], changes);
        commit(children, index, child);
    }
}

/// The room that the children of genomes up to this size may need.
EVO_SHARED GenomeSize roomNeeded(GenomeSize largest, GenomeSize limit)
{
    return {greater(largest.neurons, lesser(largest.neurons + mostGrowth.neurons, limit.neurons)),
            greater(largest.connections, lesser(largest.connections + mostGrowth.connections, limit.connections))};
}

EVO_SHARED bool fits(GenomeSize size, GenomeSize room)
{
    return size.neurons <= room.neurons && size.connections <= room.connections;
}

/// With some to spare, so that it seldom has to be raised.
GenomeSize generousRoom(GenomeSize largest, const StructureOptions& structure)
{
    const GenomeSize needed = roomNeeded(largest, structure.limit());
    return {std::max(needed.neurons, std::min(needed.neurons + needed.neurons / 8 + 3, structure.limit().neurons)),
            std::max(needed.connections,
                     std::min(needed.connections + needed.connections / 8 + 8, structure.limit().connections))};
}

GenomeSize widest(GenomeSize a, GenomeSize b)
{
    return {std::max(a.neurons, b.neurons), std::max(a.connections, b.connections)};
}

GenomeSize firstRoom(const Task& task, const StructureOptions& structure)
{
    const GenomeSize founder{structure.inputs + structure.initialHidden + structure.outputs,
                             int(std::lrint(structure.initialConnections * float(structure.fullConnections())))};
    return generousRoom(widest(founder, {int(task.warmStart.neurons.size()), int(task.warmStart.connections.size())}),
                        structure);
}

EVO_DEVICE void conclude(const Block& team, int, const NeatOptions& options, const Speciation<View>& speciation,
                         const Genomes<View>& genomes, const Scores<View>& scores, Effort effort,
                         const Genomes<View>& champion, const BirthRecords& births, const GenerationContext& context)
{
    if (updateChampion(team, scores, context)) {
        copyGenome(team, genomes[scores.ranking[0]], champion, 0);
        if (team.leads())
            births.crown(context.generation, scores.ranking[0], scores(0));
    }
    Statistics statistics = summarise(team, scores, effort, context);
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
    context.record(statistics, population, populationStatus(scores, context, options.evaluation.restarts));
    if (!fits(roomNeeded(census.largest, options.structure.limit()), genomes.room))
        context.halt();
}

EVO_DEVICE void moveGenome(const Warp& team, int index, const Genomes<View>& from, const Genomes<View>& to)
{
    copyGenome(team, from[index], to, index);
}

EVO_DEVICE void gatherSampled(const Warp& team, int place, Span<Sampled> sample, const Genomes<View>& from,
                              const Genomes<View>& to)
{
    copyGenome(team, from[sample[place].index], to, place);
}

/// `sample` ends with each species' best, and `genomes` are its own. Those that it holds twice count once.
void takeSample(const std::vector<Sampled>& sample, const Genomes<View>& genomes, Snapshot& snapshot,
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

class Neat final : public Evolution {
public:
    static double bytesNeeded(const Problem& problem, const NeatOptions& options)
    {
        const GenomeSize room = firstRoom(problem.as<Task>(), options.structure);
        constexpr double generations = 2;
        constexpr double growth = 2;
        return Evaluation::bytesNeeded(options.evaluation) + lineageBytes(options.evaluation.common.population) +
               generations * growth * sizeof(Connection) * options.evaluation.common.population *
                   (room.neurons + room.connections);
    }

    static double checkpointBytes(const Problem& problem, const NeatOptions& options)
    {
        return bytesNeeded(problem, options) / 4; // One generation, which has not grown yet.
    }

    Neat(const Problem& problem, const NeatOptions& options, std::unique_ptr<Stream> stream)
        : Evolution(std::move(stream), true), m_options(options),
          m_evaluation(problem.as<Task>(), options.evaluation, queue()), m_species(queue(), population()),
          m_ancestorNeurons(upload(problem.as<Task>().warmStart.neurons, queue())),
          m_ancestorConnections(upload(problem.as<Task>().warmStart.connections, queue()))
    {
        if (problem.as<Task>().warmStart.isDense())
            throw InputError("neat cannot start from a dense network. Use es or cmaes.");
        const GenomeSize room = firstRoom(problem.as<Task>(), options.structure);
        m_generations = {allocate(population(), room), allocate(population(), room)};
        m_champion = allocate(1, room);
        keepAncestry(makeLineage(queue(), population()));
    }

    double shareDone() override { return m_evaluation.shareDone(attempt()); }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        const Genomes<View> parents = view(m_generations[(context.generation - 1) % 2]);
        const Genomes<View> genomes = view(m_generations[context.generation % 2]);
        const Scores<View> scores = m_evaluation.scores(context.generation);
        const Genome ancestor =
            context.generation == 1 ? Genome{view(m_ancestorNeurons), view(m_ancestorConnections)} : Genome();
        const int unborn = context.slice.isResumed ? 0 : population();
        if (context.isFirst)
            forEachWarp<initialiseGenome>(queue(), {unborn}, m_options, genomes, ancestor, births(),
                                          context.generation);
        else
            forEachWarp<breed>(queue(), {unborn}, m_options, m_species.speciation(), parents, genomes,
                               m_evaluation.scores(context.generation - 1).fitness, births(), context.generation);
        m_evaluation.train(genomes, context);
        m_evaluation.test(genomes, scores.ranking.data, context);
        m_species.update(m_options, parents, genomes, scores, context);
        forEachBlock<conclude>(queue(), {}, m_options, m_species.speciation(), genomes, scores, m_evaluation.effort(),
                               view(m_champion), births(), context);
        return true;
    }

    void settle() override
    {
        m_largest = m_species.census().largest;
        if (fits(roomNeeded(m_largest, m_options.structure.limit()), current().room))
            return;
        const GenomeSize room = widest(generousRoom(m_largest, m_options.structure), current().room);
        spare() = {};
        enlarge(current(), room);
        enlarge(m_champion, room);
        spare() = allocate(population(), room);
    }

    void fillSnapshot(Snapshot& snapshot, int mostMembers) override
    {
        if (snapshot.generation == 0)
            return;
        snapshot.histogram = m_evaluation.histogram(snapshot.generation);
        NetworkSnapshot details;
        m_species.describe(details);
        constexpr int mostGenes = 20'000;
        const int species = int(details.species.size());
        const int affordable = std::min(mostMembers, mostGenes / (m_largest.neurons + m_largest.connections + 1));
        const int spread = population() <= affordable ? population() : std::max(affordable - species, 2);
        const DeviceArray<Sampled> sample = m_evaluation.sample(snapshot.generation, spread, species);
        m_species.complete(view(sample), m_evaluation.scores(snapshot.generation));
        const Genomes<Device> genomes = allocate(sample.size(), current().room);
        forEachWarp<gatherSampled>(queue(), {sample.size()}, view(sample), view(current()), view(genomes));
        takeSample(download(sample, queue()), view(download(genomes, queue())), snapshot, details);
        details.network = pack(download(m_champion, queue())).network(0);
        const GenomeSize grown{m_largest.neurons + 1, m_largest.connections + 1};
        details.atSizeLimit = !fits(grown, m_options.structure.limit());
        snapshot.details = std::move(details);
    }

    void save(Archive& archive) override
    {
        if (progress().generation == 0)
            return;
        store(archive, "genomes", pack(download(current(), queue())));
        store(archive, "champion", pack(download(m_champion, queue())));
        m_evaluation.save(archive, progress().generation);
        m_species.save(archive);
    }

    void load(const Archive& archive) override
    {
        if (progress().generation == 0)
            return;
        const StructureOptions& structure = m_options.structure;
        const auto genomes = loaded<PackedGenomes>(archive, "genomes");
        const auto champion = loaded<PackedGenomes>(archive, "champion");
        requireSound(isSound(genomes, structure.inputs, structure.outputs) && genomes.size() == population(),
                     "genomes");
        requireSound(isSound(champion, structure.inputs, structure.outputs) && champion.size() == 1, "champion");
        m_evaluation.load(archive);
        m_species.load(archive);

        m_largest = genomes.largest();
        const GenomeSize room = widest(widest(generousRoom(m_largest, structure), champion.largest()), current().room);
        m_generations = {};
        current() = upload(unpack(genomes, room), queue());
        spare() = allocate(population(), room);
        m_champion = upload(unpack(champion, room), queue());
    }

    int population() const { return m_options.evaluation.common.population; }
    Genomes<Device>& current() { return m_generations[progress().generation % 2]; }
    Genomes<Device>& spare() { return m_generations[(progress().generation + 1) % 2]; }

    Genomes<Device> allocate(i64 count, GenomeSize room)
    {
        return {room, {queue(), count}, {queue(), count * room.neurons}, {queue(), count * room.connections}};
    }

    void enlarge(Genomes<Device>& genomes, GenomeSize room)
    {
        Genomes<Device> larger = allocate(genomes.sizes.size(), room);
        forEachWarp<moveGenome>(queue(), {genomes.sizes.size()}, view(genomes), view(larger));
        genomes = std::move(larger);
    }

    NeatOptions m_options;
    Evaluation m_evaluation;
    SpeciesSet m_species;
    DeviceArray<Neuron> m_ancestorNeurons;
    DeviceArray<Connection> m_ancestorConnections;
    std::array<Genomes<Device>, 2> m_generations; ///< Even and odd.
    Genomes<Device> m_champion;
    GenomeSize m_largest;
};

}

Algorithm neatAlgorithm()
{
    return algorithmOf<Neat, NeatOptions, Task>(
        {.name = "neat",
         .summary = "NEAT: evolves a network's structure together with its weights",
         .diversityName = "Species",
         .columns = graphColumns(),
         .changes = {{"crossover", "crossovers"},
                     {"neuron added", "neurons added"},
                     {"neuron removed", "neurons removed"},
                     {"link added", "links added"},
                     {"link removed", "links removed"}},
         .unchangedSince = "0.2.0",
         .fitToDevice = fitPopulationOfBodies});
}

}
