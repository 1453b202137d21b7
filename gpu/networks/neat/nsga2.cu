#include "gpu/core/gather.h"
#include "gpu/networks/neat/graph_evolution.h"
#include "gpu/search/pareto_selection.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct GraphNsgaOptions {
    NeatOptions graphs;
    ParetoOptions selection;

    explicit GraphNsgaOptions(const Task& task) : graphs(task, Keeps::Front), selection{criteriaOf(task).objectives}
    {
        Declarations taskDefaults(task.defaultsFor("nsga2"));
        declare(taskDefaults);
    }

    void declare(Declarations& declare)
    {
        graphs.declare(declare);
        selection.declare(declare, graphs.evaluation.common.population);
    }
};

/// The children come first, so that one which equals its parent replaces it, and structure can drift.
EVO_DEVICE void breedFromFront(const Warp& team, int index, const NeatOptions& options, Span<int> survivors,
                               const GraphGeneration& generation)
{
    const auto count = int(survivors.size);
    if (const int place = index - (options.evaluation.common.population - count); place >= 0)
        return generation.carryOver(team, index, survivors[place]);

    Random random(options.evaluation.common.seed, generation.number, index, Purpose::Breeding);
    const auto tournament = [&] {
        const int first = random.below(count);
        return lesser(first, random.below(count));
    };
    const int a = tournament();
    const int b = random.chance(options.crossoverRate) ? tournament() : a;
    generation.breed(team, index, options, random, survivors[lesser(a, b)], survivors[greater(a, b)]);
}

EVO_DEVICE void tradeAgainstSize(int index, const Genomes<View>& genomes, Span<Evaluated> results)
{
    int enabled = 0;
    for (const Connection& connection : genomes[index].connections)
        enabled += connection.enabled != 0;
    results[index].measures.objectives[0] = float(results[index].score);
    results[index].measures.objectives[1] = float(enabled);
}

EVO_DEVICE void concludeFront(const Block& team, int, const NeatOptions& options, const GraphGeneration& generation,
                              GenomeSize* largest, const GenerationContext& context)
{
    const int population = options.evaluation.common.population;
    GenomeSize most;
    for (const int index : team.share(population)) {
        const GenomeSize size = generation.genomes.sizes[index];
        most = {greater(most.neurons, size.neurons), greater(most.connections, size.connections)};
    }
    most = {-team.min(-most.neurons), -team.min(-most.connections)};
    const double mean = meanOfFinite(team, generation.scores.fitness);
    Statistics statistics = generation.review(team, context);
    if (!team.leads())
        return;
    statistics.mean = mean;
    *largest = most;
    context.record(statistics, population, PopulationStatus::Evolving);
    generation.haltIfCramped(most, options, context);
}

/// Half of each generation survives. It is played again beside its children, so a lucky score does not last.
class GraphNsga final : public GraphEvolution {
public:
    static double bytesNeeded(const Problem& problem, const GraphNsgaOptions& options)
    {
        return GraphEvolution::bytesNeeded(problem, options.graphs) +
               ParetoSelection::bytesNeeded(options.graphs.evaluation.common.population);
    }

    static double checkpointBytes(const Problem& problem, const GraphNsgaOptions& options)
    {
        return bytesNeeded(problem, options) / 4;
    }

    GraphNsga(const Problem& problem, const GraphNsgaOptions& options, std::unique_ptr<Stream> stream)
        : GraphEvolution(problem.as<Task>(), options.graphs, std::move(stream)), m_options(options),
          m_tradesSize(problem.as<Task>().criteria.objectives.empty()),
          m_selection(queue(), options.selection, population(), population() / 2), m_largest(queue(), 1)
    {
        keepInCheckpoints(m_selection);
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        const GraphGeneration generation = membersOf(context);
        if (context.generation == 1)
            initialise(m_options.graphs, context);
        else
            forEachWarp<breedFromFront>(queue(), {unborn(context)}, m_options.graphs,
                                        m_selection.survivors().candidates, generation);
        play(context);
        evaluation().report(m_selection.candidates());
        forEach<tradeAgainstSize>(queue(), m_tradesSize ? population() : 0, generation.genomes,
                                  m_selection.candidates());
        m_selection.select(population(), context.generation, m_options.selection.stall);
        forEachBlock<concludeFront>(queue(), {}, m_options.graphs, generation, m_largest.data(),
                                    context.with(m_selection.progress()));
        return true;
    }

    void settle() override
    {
        // After a load it is zero, until a generation has ended.
        if (const GenomeSize largest = download(m_largest, queue()).front(); largest.neurons > 0)
            makeRoom(largest);
    }

    void fillSnapshot(Snapshot& snapshot, int mostMembers) override
    {
        if (snapshot.generation == 0)
            return;
        snapshot.histogram = evaluation().histogram(snapshot.generation);
        const std::vector<int> places = m_selection.describe(
            snapshot, affordableMembers(snapshot, mostMembers, i64(sizeof(Connection)) * genesOfLargest()), true);
        NetworkSnapshot details = championDetails();
        details.graphs = genomesAt(downloadRows(queue(), m_selection.survivors().candidates, 1, places));
        snapshot.details = std::move(details);
    }

    GraphNsgaOptions m_options;
    bool m_tradesSize;
    ParetoSelection m_selection;
    DeviceArray<GenomeSize> m_largest;
};

}

Algorithm graphNsgaAlgorithm()
{
    return algorithmOf<GraphNsga, GraphNsgaOptions, Task>(
        {.name = "nsga2",
         .summary = "NSGA-II for NEAT's networks: trades a task's objectives, or its fitness against their size",
         .columns = columnsOf(Keeps::Front, denseColumns()),
         .keeps = Keeps::Front,
         .changes = graphChanges(),
         .fitToDevice = fitPopulationOfBodies});
}

}
