// The genetic algorithm with edge assembly crossover of Nagata and Kobayashi (2013): its two stages, and its launches.

#include "gpu/core/algorithm.h"
#include "gpu/core/launch.h"
#include "gpu/tours/eax/survival.h"
#include "gpu/tours/tour_evolution.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr int eaxNeighbours = 50;

/// For each pair, with the room of its small children. A winner whose joints found no room is simply made again.
i64 jointsKeptFor(const EaxOptions& options, int nodes)
{
    return (jointsOfSmallChild + 32) * options.children + nodes / 2;
}

EVO_DEVICE void countEdges(const Block& team, int index, const Generation& generation)
{
    const Tour tour = generation.tours[index];
    i64 entropy = 0;
    for (const int i : team.share(tour.size > 2 ? tour.size : 0))
        entropy += changeCount(generation.edges, generation.model, tour.order[i], tour.at(i + 1), 1);
    entropy = team.sum(entropy);
    if (team.leads())
        fetchAdd(generation.edges.total[0], entropy);
}

/// Moves on to the second stage when it is time, and returns whether that has ended too.
EVO_DEVICE bool advanceStage(Stage& stage, const GenerationContext& context, int patience)
{
    if (context.isFirst)
        stage = {.beganAt = context.generation};
    const i64 age = context.generation - stage.beganAt;
    const i64 stall = lesser(context.stalledFor(), age);
    if (stage.longestStall == 0 && stall >= patience)
        stage.longestStall = greater<i64>(age / 10, 1);
    if (stage.longestStall == 0 || stall < stage.longestStall)
        return false;
    const bool wasSecond = stage.isSecond != 0;
    stage = {.isSecond = 1, .beganAt = context.generation};
    return wasSecond;
}

EVO_DEVICE void concludeEax(const Block& team, int, const Generation& generation, const Standings<View>& standings,
                            const GenerationContext& context)
{
    const int population = generation.options.common.population;
    int evaluations = 0;
    for (const int pair : team.share(population))
        evaluations += context.isFirst ? 1 : generation.buffers.summaries[pair].children;
    evaluations = team.sum(evaluations);

    Statistics statistics =
        summariseTours(team, generation.model, generation.tours, standings, generation.births, context);
    if (!team.leads())
        return;
    statistics.diversity = double(generation.edges.total[0]) / EdgeCounts<View>::scale;
    const bool hasEnded = advanceStage(generation.buffers.stage[0], context, generation.options.patience);
    const bool isUniform = standings.costs[0] == standings.costs[population - 1] &&
                           (generation.edges.total[0] == 0 || generation.isSecondStage()); // Or else they may drift on.
    context.record(statistics, evaluations,
                   hasEnded || isUniform ? PopulationStatus::Converged : PopulationStatus::Evolving);
}

EVO_DEVICE void listDisputed(int node, const Generation& generation, Span<DisputedEdge> disputed, int* count)
{
    const CostModel<View>& model = generation.model;
    const int population = generation.options.common.population;
    for (i64 entry = i64(node) * model.breadth; entry < i64(node + 1) * model.breadth; ++entry) {
        const int tours = generation.edges.counts[entry];
        const DisputedEdge edge{node % model.stops, model.neighbours[entry] % model.stops,
                                float(tours) / float(population)};
        if (10 * lesser(tours, population - tours) >= population &&
            greater(edge.from, edge.to) < model.distances.cities)
            disputed[fetchAdd(*count, 1)] = edge;
    }
}

class Eax final : public TourEvolution {
public:
    static double bytesNeeded(const Problem& problem, const EaxOptions& options)
    {
        const int population = options.common.population;
        const int nodes = nodeCount(problem.as<TourProblem>());
        if (i64(population) * options.children > 1'000'000'000)
            throw InputError("population times children must be at most 1000000000.");
        return TourEvolution::bytesNeeded(problem.as<TourProblem>(), population, eaxNeighbours) + 320.0 * nodes +
               population * (4.0 * double(cycleWords(nodes, options.children)) + 32 * options.children +
                             16.0 * double(jointsKeptFor(options, nodes)) + 24);
    }

    static double checkpointBytes(const Problem& problem, const EaxOptions& options)
    {
        return TourEvolution::checkpointBytes(problem.as<TourProblem>(), options.common.population);
    }

    Eax(const Problem& problem, const EaxOptions& options, std::unique_ptr<Stream> stream)
        : TourEvolution(problem.share<TourProblem>(), options.common, eaxNeighbours, FirstTours::Wandering,
                        std::move(stream)),
          m_options(options), m_edges(makeEdgeCounts(queue(), model(), population())),
          m_buffers{{queue(), 1},
                    {queue(), 1},
                    {queue(), population()},
                    {queue(), population()},
                    {queue(), population() * cycleWords(model().nodes, options.children)},
                    {queue(), i64(population()) * options.children},
                    {queue(), meritClasses},
                    {queue(), 2 * i64(population()) * options.children},
                    {queue(), population() * jointsKeptFor(options, model().nodes)}}
    {
    }

    double shareDone() override
    {
        return isInitialising() ? TourEvolution::shareDone() : double(m_nextPair) / population();
    }

private:
    void adopt(const Settings& settings) override
    {
        m_options = withLiveSettings(m_options, settings);
        m_nextPair = 0;
    }
    bool step(const GenerationContext& context) override
    {
        const Generation generation = describe(context.generation);
        if (context.isFirst) {
            // In a longest tour nearly every edge is an unlisted one.
            const Reach reach{.neighbours = eaxNeighbours,
                              .segment = model().nodes,
                              .takesFirst = true,
                              .crossesGaps = !problem().maximize};
            if (!initialise(context.generation, reach))
                return false;
            recount();
        } else {
            if (!rateSomePairs(generation))
                return false;
            forEachBlock<replaceParent>(queue(), {population(), Child<Block>::scratchBytes(model().nodes)}, generation);
        }
        rankTours();
        forEachBlock<concludeEax>(queue(), {}, generation, standings(), context);
        return true;
    }

    /// As many as make a slice of work. Returns whether those were the last.
    bool rateSomePairs(const Generation& generation)
    {
        const DeviceInfo& device = queue().device();
        const int nodes = model().nodes;
        const i64 affordable = device.processors *
                               std::max<i64>(1, (device.isGpu() ? 15'000'000 : 5'000'000) / m_options.children / nodes);
        const int pairs = int(std::min<i64>(affordable, population() - m_nextPair));
        const bool hasTiers = Warp::size() > 1;
        const Tier first{0, hasTiers ? std::min(64, nodes) : nodes, hasTiers ? 128 : nodes};

        if (m_nextPair == 0)
            forEach<formRing>(queue(), population(), generation);
        forEachBlock<findCycles>(queue(), {pairs, CycleFinder::scratchBytes(nodes)}, generation, m_nextPair);
        forEachWarp<rateFirstTier>(queue(),
                                   {i64(pairs) * m_options.children, Child<Warp>::scratchBytes(first.capacity)},
                                   generation, first, m_nextPair * m_options.children);
        for (const Tier tier : {Tier{1, std::min(1200, nodes), nodes}, Tier{2, nodes, nodes}}) {
            const i64 blocks = hasTiers ? device.processors * (tier.number == 1 ? 4 : 2) : 0;
            forEachBlock<rateWaiting>(queue(), {blocks, Child<Block>::scratchBytes(tier.capacity)}, generation, tier);
        }
        m_nextPair = (m_nextPair + pairs) % population();
        return m_nextPair == 0;
    }

    void recount()
    {
        queue().zeroAsync(m_edges.counts.data(), m_edges.counts.bytes());
        queue().zeroAsync(m_edges.total.data(), m_edges.total.bytes());
        forEachBlock<countEdges>(queue(), {population()}, describe(0));
    }

    std::vector<DisputedEdge> disputedEdges() override
    {
        constexpr int mostCitiesToShow = 20'000;
        if (isInitialising() || problem().size() > mostCitiesToShow)
            return {};
        // A tour has one edge a node, and each disputed edge is in a tenth of the tours or more.
        const DeviceArray<DisputedEdge> disputed(queue(), 10 * i64(model().nodes));
        const DeviceArray<int> count(queue(), 1);
        forEach<listDisputed>(queue(), model().nodes, describe(0), view(disputed), count.data());
        return download(view(disputed).slice(0, download(count, queue()).front()), queue());
    }

    void save(Archive& archive) override
    {
        TourEvolution::save(archive);
        store(archive, "stage", download(m_buffers.stage, queue()));
    }

    void load(const Archive& archive) override
    {
        TourEvolution::load(archive);
        const auto stage = loaded<Stage>(archive, "stage");
        requireSound(stage.beganAt >= 0, "stage");
        m_buffers.stage = upload(std::vector{stage}, queue());
        if (!isInitialising())
            recount();
    }

    int population() const { return m_options.common.population; }
    Generation describe(i64 number) const
    {
        return {m_options, model(), tours(), view(m_edges), view(m_buffers), number, births()};
    }

    EaxOptions m_options;
    EdgeCounts<Device> m_edges;
    EaxBuffers<Device> m_buffers;
    int m_nextPair = 0;
};

}

Algorithm eaxAlgorithm()
{
    return algorithmOf<Eax, EaxOptions, TourProblem>(
        {.name = "eax",
         .summary = "Edge assembly crossover: the fastest way to an optimal tour",
         .diversityName = "Edge entropy",
         .changes = tourChanges(),
         .unchangedSince = "0.2.0"});
}

}
