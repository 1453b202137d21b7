#include "gpu/networks/neat/graph_evolution.h"

#include "gpu/core/launch.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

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

EVO_DEVICE void moveGenome(const Warp& team, int index, const Genomes<View>& from, const Genomes<View>& to)
{
    copyGenome(team, from[index], to, index);
}

EVO_DEVICE void gatherGenome(const Warp& team, int place, Span<int> indices, const Genomes<View>& from,
                             const Genomes<View>& to)
{
    copyGenome(team, from[indices[place]], to, place);
}

}

double GraphEvolution::bytesNeeded(const Problem& problem, const NeatOptions& options)
{
    const GenomeSize room = firstRoom(problem.as<Task>(), options.structure);
    constexpr double generations = 2;
    constexpr double growth = 2;
    return Evaluation::bytesNeeded(options.evaluation) + lineageBytes(options.evaluation.common.population) +
           generations * growth * sizeof(Connection) * options.evaluation.common.population *
               (room.neurons + room.connections);
}

GraphEvolution::GraphEvolution(const Task& task, const NeatOptions& options, std::unique_ptr<Stream> stream)
    : Evolution(std::move(stream), true), m_population(options.evaluation.common.population),
      m_structure(options.structure), m_evaluation(task, options.evaluation, queue()),
      m_ancestorNeurons(upload(task.warmStart.neurons, queue())),
      m_ancestorConnections(upload(task.warmStart.connections, queue()))
{
    if (task.warmStart.isDense())
        throw InputError("neat cannot start from a dense network, and nor can nsga2. Use es or cmaes.");
    const GenomeSize room = firstRoom(task, m_structure);
    m_generations = {allocate(population(), room), allocate(population(), room)};
    m_champion = allocate(1, room);
    keepAncestry(makeLineage(queue(), population()));
}

GraphGeneration GraphEvolution::membersOf(const GenerationContext& context) const
{
    const i64 number = context.generation;
    return {number,
            view(m_generations[(number - 1) % 2]),
            m_evaluation.scores(number - 1).fitness,
            view(m_generations[number % 2]),
            m_evaluation.scores(number),
            m_evaluation.effort(),
            view(m_champion),
            births()};
}

void GraphEvolution::initialise(const NeatOptions& options, const GenerationContext& context)
{
    const Genome ancestor =
        context.generation == 1 ? Genome{view(m_ancestorNeurons), view(m_ancestorConnections)} : Genome();
    forEachWarp<initialiseGenome>(queue(), {unborn(context)}, options, membersOf(context).genomes, ancestor, births(),
                                  context.generation);
}

void GraphEvolution::play(const GenerationContext& context)
{
    const GraphGeneration members = membersOf(context);
    m_evaluation.train(members.genomes, context);
    m_evaluation.test(members.genomes, members.scores.ranking.data, context);
}

void GraphEvolution::makeRoom(GenomeSize largest)
{
    m_largest = largest;
    if (fits(roomNeeded(m_largest, m_structure.limit()), current().room))
        return;
    const GenomeSize room = widest(generousRoom(m_largest, m_structure), current().room);
    spare() = {};
    enlarge(current(), room);
    enlarge(m_champion, room);
    spare() = allocate(population(), room);
}

NetworkSnapshot GraphEvolution::championDetails()
{
    const GenomeSize grown{m_largest.neurons + 1, m_largest.connections + 1};
    return {.network = pack(download(m_champion, queue())).network(0),
            .atSizeLimit = !fits(grown, m_structure.limit())};
}

PackedGenomes GraphEvolution::genomesAt(const std::vector<int>& indices)
{
    const DeviceArray<int> chosen = upload(indices, queue());
    const Genomes<Device> genomes = allocate(chosen.size(), current().room);
    forEachWarp<gatherGenome>(queue(), {chosen.size()}, view(chosen), view(current()), view(genomes));
    return pack(download(genomes, queue()));
}

void GraphEvolution::save(Archive& archive)
{
    if (progress().generation == 0)
        return;
    store(archive, "genomes", pack(download(current(), queue())));
    store(archive, "champion", pack(download(m_champion, queue())));
    m_evaluation.save(archive, progress().generation);
}

void GraphEvolution::load(const Archive& archive)
{
    if (progress().generation == 0)
        return;
    const auto genomes = loaded<PackedGenomes>(archive, "genomes");
    const auto champion = loaded<PackedGenomes>(archive, "champion");
    requireSound(isSound(genomes, m_structure.inputs, m_structure.outputs) && genomes.size() == population(),
                 "genomes");
    requireSound(isSound(champion, m_structure.inputs, m_structure.outputs) && champion.size() == 1, "champion");
    m_evaluation.load(archive);

    m_largest = genomes.largest();
    const GenomeSize room = widest(widest(generousRoom(m_largest, m_structure), champion.largest()), current().room);
    m_generations = {};
    current() = upload(unpack(genomes, room), queue());
    spare() = allocate(population(), room);
    m_champion = upload(unpack(champion, room), queue());
}

Genomes<Device> GraphEvolution::allocate(i64 count, GenomeSize room)
{
    return {room, {queue(), count}, {queue(), count * room.neurons}, {queue(), count * room.connections}};
}

void GraphEvolution::enlarge(Genomes<Device>& genomes, GenomeSize room)
{
    Genomes<Device> larger = allocate(genomes.sizes.size(), room);
    forEachWarp<moveGenome>(queue(), {genomes.sizes.size()}, view(genomes), view(larger));
    genomes = std::move(larger);
}

}
