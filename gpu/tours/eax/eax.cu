// The genetic algorithm with edge assembly crossover of Nagata and Kobayashi (2013). With the edge counts frozen for
// a generation, all its pairs and all their children are independent.

#include "gpu/backend.h"
#include "gpu/core/launch.h"
#include "gpu/tours/eax/child.h"
#include "gpu/tours/eax/edge_counts.h"
#include "gpu/tours/tour_evolution.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr int breadth = 50;

// Most children are small, and a warp makes them in shared memory. It leaves the others to a whole block.
constexpr int smallCapacity = 128;
constexpr int smallReach = 256;

enum class Survival { Entropy, Greedy };

struct EaxOptions {
    CommonOptions common;
    int children = 30;
    Survival survival = Survival::Entropy;
    int patience = 50;

    explicit EaxOptions(const TourProblem& problem) : common{.population = std::clamp(problem.size(), 100, 300)} {}

    void declare(Declarations& declare)
    {
        common.declare(declare);
        declare.integer("children", children, 1, 1000, "How many children each pair of parents has.");
        declare.group("Selection", Change::Live);
        declare.choice("selection", survival, {"entropy", "greedy"}, "Prefer the child that gains most for the diversity that it costs, or simply the shortest.");
        declare.integer("patience", patience, 1, 1'000'000, "A stage ends after this many generations without a record, or after a tenth of its length if that is more.");
    }
};

struct Stage {
    static constexpr const char* layout = "i8,i8,i8";

    i64 isSecond = 0;
    i64 beganAt = 0;
    i64 longestStall = 0; ///< Set when the stage first stalls.
};

struct Tally {
    int deferred = 0;
    int taken = 0;
};

template <class Memory>
struct Workshop {
    Array<Memory, Stage> stage;
    Array<Memory, Tally> tally;
    Array<Memory, int> partners; ///< Each tour's parent B: the next in a random ring.
    Array<Memory, PairSummary> summaries;
    Array<Memory, int> cycleWords;
    Array<Memory, double> merits; ///< Of each child; 0 if it is no better than A.
    Array<Memory, int> deferred;

    static void fields(auto visit, auto&... self)
    {
        visit("stage", self.stage...);
        visit("tally", self.tally...);
        visit("partners", self.partners...);
        visit("summaries", self.summaries...);
        visit("cycle_words", self.cycleWords...);
        visit("merits", self.merits...);
        visit("deferred", self.deferred...);
    }
};

/// A pair has the number of its parent A.
struct Generation {
    EaxOptions options;
    CostModel<View> model;
    Tours<View> tours;
    EdgeCounts<View> edges;
    Workshop<View> workshop;
    i64 number;

    EVO_DEVICE bool isSecondStage() const { return workshop.stage[0].isSecond != 0; }
    EVO_DEVICE Random random(int index, Purpose purpose) const { return {u64(options.common.seed), number, u32(index), purpose}; }

    EVO_DEVICE PairCycles cyclesOf(int pair) const
    {
        return cyclesAt(&workshop.summaries[pair], workshop.cycleWords.row(pair, cycleWords(tours.nodes, options.children)).data, tours.nodes);
    }

    template <class Team>
    EVO_DEVICE bool build(Child<Team>& child, int index) const
    {
        return child.build(cyclesOf(index / options.children), index % options.children, isSecondStage(), random(index, Purpose::Child));
    }
};

EVO_DEVICE void formRing(int place, const Generation& generation)
{
    const int population = generation.options.common.population;
    const Shuffle ring(population, generation.random(0, Purpose::Pairing));
    generation.workshop.partners[ring[place]] = ring[(place + 1) % population];
}

EVO_DEVICE void findCycles(const Block& team, int index, const Generation& generation, int firstPair)
{
    const int pair = firstPair + index;
    const Tour b = generation.tours[generation.workshop.partners[pair]];
    CycleFinder finder(team, generation.tours[pair], generation.cyclesOf(pair));
    if (generation.isSecondStage())
        finder.findAll(b, generation.options.children, generation.random(pair, Purpose::Cycles));
    else
        finder.findSome(b, generation.options.children, generation.random(pair, Purpose::Cycles));
    if (index == 0 && team.leads())
        generation.workshop.tally[0] = {};
}

template <class Team>
EVO_DEVICE double meritOf(const Team& team, const Child<Team>& child, const Generation& generation, int pair)
{
    Cost gain = 0;
    child.forEachChange([&](int a, int b, int change) { gain -= change * costOf(generation.model, a, b); });
    gain = team.sum(gain);
    const Span<Cost> costs = generation.tours.costs;
    const bool resemblesB = generation.isSecondStage() && costs[pair] - gain == costs[generation.workshop.partners[pair]] &&
                            2 * child.cuts() >= generation.workshop.summaries[pair].differing;
    if (gain <= 0 || resemblesB)
        return 0;
    if (generation.options.survival == Survival::Greedy)
        return double(gain);

    i64 loss = 0;
    child.forEachChange([&](int a, int b, int change) { loss += entropyLoss(generation.edges, generation.model, generation.tours, a, b, change); });
    loss = team.sum(loss);
    return double(gain) / (loss > 0 ? double(loss) : 1e-8 * EdgeCounts<View>::scale);
}

/// False if the child is beyond the capacity or the reach.
template <class Team>
EVO_DEVICE bool rateChild(const Team& team, int index, const Generation& generation, int capacity, int reach)
{
    const int pair = index / generation.options.children;
    double merit = 0;
    if (index % generation.options.children < generation.workshop.summaries[pair].children) {
        Child<Team> child(team, generation.model, generation.tours[pair], capacity, reach);
        if (!generation.build(child, index))
            return false;
        merit = meritOf(team, child, generation, pair);
    }
    if (team.leads())
        generation.workshop.merits[index] = merit;
    return true;
}

EVO_DEVICE void rateSmallChild(const Warp& team, int index, const Generation& generation, int first, int capacity, int reach)
{
    if (!rateChild(team, first + index, generation, capacity, reach) && team.leads())
        generation.workshop.deferred[fetchAdd(generation.workshop.tally[0].deferred, 1)] = first + index;
}

EVO_DEVICE void rateLargeChildren(const Block& team, int, const Generation& generation)
{
    Tally& tally = generation.workshop.tally[0];
    for (int next = 0; (next = team.broadcast(team.leads() ? fetchAdd(tally.taken, 1) : 0)) < tally.deferred;)
        rateChild(team, generation.workshop.deferred[next], generation, generation.tours.nodes, generation.tours.nodes);
}

/// Makes the best child again, which costs less than keeping every child's edits, and puts it in A's place.
EVO_DEVICE void replaceParent(const Block& team, int pair, const Generation& generation)
{
    const Span<double> merits = generation.workshop.merits.row(pair, generation.options.children);
    int winner = 0;
    for (int index = 1; index < merits.size; ++index)
        winner = merits[index] > merits[winner] ? index : winner;
    if (merits[winner] == 0)
        return;

    const int nodes = generation.tours.nodes;
    Child<Block> child(team, generation.model, generation.tours[pair], nodes, nodes);
    generation.build(child, pair * generation.options.children + winner);
    Cost growth = 0;
    i64 entropy = 0;
    child.forEachChange([&](int a, int b, int change) {
        growth += change * costOf(generation.model, a, b);
        entropy += changeCount(generation.edges, generation.model, a, b, change);
    });
    growth = team.sum(growth);
    entropy = team.sum(entropy);
    if (team.leads()) {
        generation.tours.costs[pair] += growth;
        fetchAdd(generation.edges.total[0], entropy);
    }
    child.replaceParent();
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
EVO_DEVICE bool advanceStage(Stage& stage, const Ledger& ledger, int patience)
{
    if (ledger.isFirst)
        stage = {.beganAt = ledger.generation};
    const i64 age = ledger.generation - stage.beganAt;
    const i64 stall = lesser(ledger.stalledFor(), age);
    if (stage.longestStall == 0 && stall >= patience)
        stage.longestStall = greater<i64>(age / 10, 1);
    if (stage.longestStall == 0 || stall < stage.longestStall)
        return false;
    const bool wasSecond = stage.isSecond != 0;
    stage = {.isSecond = 1, .beganAt = ledger.generation};
    return wasSecond;
}

EVO_DEVICE void conclude(const Block& team, int, const Generation& generation, const Standings<View>& standings, const Ledger& ledger)
{
    const int population = generation.options.common.population;
    int evaluations = 0;
    for (const int pair : team.share(population))
        evaluations += ledger.isFirst ? 1 : generation.workshop.summaries[pair].children;
    evaluations = team.sum(evaluations);

    Statistics statistics = takeStock(team, generation.model, generation.tours, standings, ledger);
    if (!team.leads())
        return;
    statistics.diversity = double(generation.edges.total[0]) / EdgeCounts<View>::scale;
    const bool hasEnded = advanceStage(generation.workshop.stage[0], ledger, generation.options.patience);
    ledger.record(statistics, evaluations, hasEnded || standings.costs[0] == standings.costs[population - 1]);
}

EVO_DEVICE void listDisputed(int node, const Generation& generation, Span<DisputedEdge> disputed, int* count)
{
    const CostModel<View>& model = generation.model;
    const int population = generation.options.common.population;
    for (i64 entry = i64(node) * model.breadth; entry < i64(node + 1) * model.breadth; ++entry) {
        const int tours = generation.edges.counts[entry];
        const DisputedEdge edge{node % model.stops, model.neighbours[entry] % model.stops, float(tours) / float(population)};
        if (10 * lesser(tours, population - tours) >= population && greater(edge.from, edge.to) < model.distances.cities)
            disputed[fetchAdd(*count, 1)] = edge;
    }
}

class Eax final : public TourEvolution {
public:
    Eax(const Problem& problem, const EaxOptions& options, std::unique_ptr<Stream> stream)
        : TourEvolution(problem.tour, options.common, breadth, std::move(stream)), m_options(options),
          m_edges(makeEdgeCounts(queue(), model(), population())),
          m_workshop{{queue(), 1}, {queue(), 1}, {queue(), population()}, {queue(), population()},
                     {queue(), population() * cycleWords(model().nodes, options.children)},
                     {queue(), i64(population()) * options.children}, {queue(), i64(population()) * options.children}}
    {
    }

    void apply(const Settings& settings) override
    {
        m_options = withLiveSettings(m_options, settings);
        m_nextPair = 0;
    }

private:
    bool step(const Ledger& ledger) override
    {
        const Generation generation = describe(ledger.generation);
        if (ledger.isFirst) {
            if (!found(ledger.generation, {breadth, model().isSplit() ? 6 : 0}))
                return false;
            recount();
        } else {
            if (!rateSomePairs(generation))
                return false;
            forEachBlock<replaceParent>(queue(), {population(), Child<Block>::scratchBytes(model().nodes)}, generation);
        }
        rankTours();
        forEachBlock<conclude>(queue(), {}, generation, standings(), ledger);
        return true;
    }

    /// As many as make a slice of work. Returns whether those were the last.
    bool rateSomePairs(const Generation& generation)
    {
        const DeviceInfo& device = queue().device();
        const int nodes = model().nodes;
        const i64 affordable = device.processors * std::max<i64>(1, (device.isGpu() ? 15'000'000 : 5'000'000) / m_options.children / nodes);
        const int pairs = int(std::min<i64>(affordable, population() - m_nextPair));
        const int capacity = Warp::size() > 1 ? std::min(smallCapacity, nodes) : nodes;
        const int reach = Warp::size() > 1 ? smallReach : nodes;

        if (m_nextPair == 0)
            forEach<formRing>(queue(), population(), generation);
        forEachBlock<findCycles>(queue(), {pairs, CycleFinder::scratchBytes(nodes)}, generation, m_nextPair);
        forEachWarp<rateSmallChild>(queue(), {i64(pairs) * m_options.children, Child<Warp>::scratchBytes(capacity)}, generation,
                                    m_nextPair * m_options.children, capacity, reach);
        if (Warp::size() > 1)
            forEachBlock<rateLargeChildren>(queue(), {4 * i64(device.processors), Child<Block>::scratchBytes(nodes)}, generation);
        m_nextPair = (m_nextPair + pairs) % population();
        return m_nextPair == 0;
    }

    void recount()
    {
        queue().zeroAsync(m_edges.counts.data(), m_edges.counts.bytes());
        queue().zeroAsync(m_edges.total.data(), m_edges.total.bytes());
        forEachBlock<countEdges>(queue(), {population()}, describe(0));
    }

    void picture(Snapshot& snapshot) override
    {
        TourEvolution::picture(snapshot);
        constexpr int mostCitiesToShow = 20'000;
        if (isFounding() || problem().size() > mostCitiesToShow)
            return;
        // A tour has one edge a node, and each disputed edge is in a tenth of the tours or more.
        const DeviceArray<DisputedEdge> disputed(queue(), 10 * i64(model().nodes));
        const DeviceArray<int> count(queue(), 1);
        forEach<listDisputed>(queue(), model().nodes, describe(0), view(disputed), count.data());
        snapshot.disputedEdges = download(view(disputed).slice(0, download(count, queue()).front()), queue());
    }

    void save(Archive& archive) override
    {
        TourEvolution::save(archive);
        store(archive, "stage", download(m_workshop.stage, queue()));
    }

    void load(const Archive& archive) override
    {
        TourEvolution::load(archive);
        const auto stage = loaded<Stage>(archive, "stage");
        requireSound(stage.beganAt >= 0, "stage");
        m_workshop.stage = upload(std::vector{stage}, queue());
        recount();
    }

    int population() const { return m_options.common.population; }
    Generation describe(i64 number) const { return {m_options, model(), tours(), view(m_edges), view(m_workshop), number}; }

    EaxOptions m_options;
    EdgeCounts<Device> m_edges;
    Workshop<Device> m_workshop;
    int m_nextPair = 0;
};

}

Algorithm eaxAlgorithm()
{
    return {.name = "eax",
            .summary = "Edge assembly crossover: the fastest way to an optimal tour",
            .diversityName = "Edge entropy",
            .suits = [](const Problem& problem) { return problem.tour != nullptr; },
            .parameters = [](const Problem& problem) { return parametersOf(EaxOptions(*problem.tour)); },
            .bytesNeeded =
                [](const Problem& problem, const Settings& settings) {
                    const EaxOptions options = optionsFrom(settings, EaxOptions(*problem.tour));
                    const int population = options.common.population;
                    const int nodes = nodeCount(*problem.tour);
                    if (i64(population) * options.children > 1'000'000'000)
                        throw InputError("population times children must be at most 1000000000.");
                    return TourEvolution::bytesNeeded(*problem.tour, population, breadth) + 320.0 * nodes +
                           population * (4.0 * double(cycleWords(nodes, options.children)) + 12 * options.children + 24);
                },
            .create = [](const Problem& problem, const Settings& settings, std::unique_ptr<Stream> stream) -> std::unique_ptr<Evolution> {
                return std::make_unique<Eax>(problem, optionsFrom(settings, EaxOptions(*problem.tour)), std::move(stream));
            }};
}

}
