// The genetic algorithm with edge assembly crossover of Nagata and Kobayashi (2013). With the edge counts frozen for
// a generation, all its pairs and all their children are independent.

#include "gpu/backend.h"
#include "gpu/core/launch.h"
#include "gpu/tours/eax/child.h"
#include "gpu/tours/eax/edge_counts.h"
#include "gpu/tours/tour_evolution.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr int eaxNeighbours = 50;

/// Most children are small, and a warp makes them in shared memory. Those beyond a tier's limits wait for the next.
struct Tier {
    int number;
    int capacity;
    int reach;
};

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
        declare.choice("selection", survival, {"entropy", "greedy"},
                       "Prefer the child that gains most for the diversity that it costs, or simply the shortest.");
        declare.integer("patience", patience, 1, 1'000'000,
                        "A stage ends after this many generations without a record, or after a tenth of its length if "
                        "that is more.");
    }
};

/// For each pair. A winner whose joints found no room is simply made again.
i64 jointsKeptFor(const EaxOptions& options, int nodes)
{
    return 32 * options.children + nodes / 2;
}

struct Stage {
    static constexpr const char* layout = "i8,i8,i8";

    i64 isSecond = 0;
    i64 beganAt = 0;
    i64 longestStall = 0; ///< Set when the stage first stalls.
};

struct Tally {
    int waiting[3] = {}; ///< For each tier.
    int taken[3] = {};
    i64 jointsKept = 0;
};

struct Rating {
    double merit = 0; ///< 0 if the child is no better than A.
    i64 firstJoint = 0;
    int joints = 0; ///< 0 if there was no room to keep them.
};

template <class Memory>
struct Workshop {
    Array<Memory, Stage> stage;
    Array<Memory, Tally> tally;
    Array<Memory, int> partners; ///< Each tour's parent B: the next in a random ring.
    Array<Memory, PairSummary> summaries;
    Array<Memory, int> cycleWords;
    Array<Memory, Rating> ratings;
    Array<Memory, int> waiting;  ///< A row of children for each tier after the first.
    Array<Memory, Joint> joints; ///< Of the children that may win.

    static void fields(auto visit, auto&... self)
    {
        visit("stage", self.stage...);
        visit("tally", self.tally...);
        visit("partners", self.partners...);
        visit("summaries", self.summaries...);
        visit("cycle_words", self.cycleWords...);
        visit("ratings", self.ratings...);
        visit("waiting", self.waiting...);
        visit("joints", self.joints...);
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
    EVO_DEVICE Random random(int index, Purpose purpose) const
    {
        return {u64(options.common.seed), number, u32(index), purpose};
    }

    EVO_DEVICE PairCycles cyclesOf(int pair) const
    {
        return cyclesAt(&workshop.summaries[pair],
                        workshop.cycleWords.row(pair, cycleWords(tours.nodes, options.children)).data, tours.nodes);
    }

    template <class Team>
    EVO_DEVICE bool build(Child<Team>& child, int index) const
    {
        return child.build(cyclesOf(index / options.children), index % options.children, isSecondStage(),
                           random(index, Purpose::Child));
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
    if (Tally& tally = generation.workshop.tally[0]; index == 0 && team.leads())
        tally = {.jointsKept = pair == 0 ? 0 : tally.jointsKept};
}

template <class Team>
EVO_DEVICE double meritOf(const Team& team, const Child<Team>& child, const Generation& generation, int pair)
{
    const Cost gain = child.gain();
    const Span<Cost> costs = generation.tours.costs;
    const bool resemblesB = generation.isSecondStage() &&
                            costs[pair] - gain == costs[generation.workshop.partners[pair]] &&
                            2 * child.cuts() >= generation.workshop.summaries[pair].differing;
    if (gain <= 0 || resemblesB)
        return 0;
    if (generation.options.survival == Survival::Greedy)
        return double(gain);

    i64 loss = 0;
    child.forEachChange([&](int a, int b, int change) {
        loss += entropyLoss(generation.edges, generation.model, generation.tours, a, b, change);
    });
    loss = team.sum(loss);
    return double(gain) / (loss > 0 ? double(loss) : 1e-8 * EdgeCounts<View>::scale);
}

template <class Team>
EVO_DEVICE void rateChild(const Team& team, int index, const Generation& generation, Tier tier)
{
    const Workshop<View>& workshop = generation.workshop;
    Tally& tally = workshop.tally[0];
    const int pair = index / generation.options.children;
    Child<Team> child(team, generation.model, generation.tours[pair], tier.capacity, tier.reach);
    Rating rating;
    if (index % generation.options.children < workshop.summaries[pair].children) {
        if (generation.build(child, index))
            rating.merit = meritOf(team, child, generation, pair);
        else if (team.leads())
            workshop.waiting[tier.number * workshop.ratings.size + fetchAdd(tally.waiting[tier.number + 1], 1)] = index;
    }
    if (const Span<Joint> joints = child.joints(); rating.merit > 0) {
        rating.firstJoint = team.broadcast(team.leads() ? fetchAdd(tally.jointsKept, joints.size) : 0);
        if (rating.firstJoint + joints.size <= workshop.joints.size) {
            copyTogether(team, joints, &workshop.joints[rating.firstJoint]);
            rating.joints = int(joints.size);
        }
    }
    if (team.leads())
        workshop.ratings[index] = rating;
}

EVO_DEVICE void rateFirstTier(const Warp& team, int index, const Generation& generation, Tier tier, int firstChild)
{
    rateChild(team, firstChild + index, generation, tier);
}

EVO_DEVICE void rateWaiting(const Block& team, int, const Generation& generation, Tier tier)
{
    const Workshop<View>& workshop = generation.workshop;
    Tally& tally = workshop.tally[0];
    const auto take = [&] { return team.broadcast(team.leads() ? fetchAdd(tally.taken[tier.number], 1) : 0); };
    for (int next = take(); next < tally.waiting[tier.number]; next = take())
        rateChild(team, workshop.waiting[(tier.number - 1) * workshop.ratings.size + next], generation, tier);
}

EVO_DEVICE void replaceParent(const Block& team, int pair, const Generation& generation)
{
    const Span<Rating> ratings = generation.workshop.ratings.row(pair, generation.options.children);
    int winner = 0;
    for (int index = 1; index < ratings.size; ++index)
        winner = ratings[index].merit > ratings[winner].merit ? index : winner;
    const Rating rating = ratings[winner];
    if (rating.merit == 0)
        return;

    const int nodes = generation.tours.nodes;
    Child<Block> child(team, generation.model, generation.tours[pair], nodes, nodes);
    if (rating.joints > 0)
        child.adopt(generation.workshop.joints.slice(rating.firstJoint, rating.joints));
    else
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

EVO_DEVICE void concludeEax(const Block& team, int, const Generation& generation, const Standings<View>& standings,
                            const Ledger& ledger)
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
    const bool isUniform = standings.costs[0] == standings.costs[population - 1];
    ledger.record(statistics, evaluations, hasEnded || isUniform ? Fate::Converged : Fate::Evolving);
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
    Eax(const Problem& problem, const EaxOptions& options, std::unique_ptr<Stream> stream)
        : TourEvolution(problem.tour, options.common, eaxNeighbours, FirstTours::Wandering, std::move(stream)),
          m_options(options), m_edges(makeEdgeCounts(queue(), model(), population())),
          m_workshop{{queue(), 1},
                     {queue(), 1},
                     {queue(), population()},
                     {queue(), population()},
                     {queue(), population() * cycleWords(model().nodes, options.children)},
                     {queue(), i64(population()) * options.children},
                     {queue(), 2 * i64(population()) * options.children},
                     {queue(), population() * jointsKeptFor(options, model().nodes)}}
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
            if (!found(ledger.generation, {eaxNeighbours, model().isSplit() ? 6 : 3, true}))
                return false;
            recount();
        } else {
            if (!rateSomePairs(generation))
                return false;
            forEachBlock<replaceParent>(queue(), {population(), Child<Block>::scratchBytes(model().nodes)}, generation);
        }
        rankTours();
        forEachBlock<concludeEax>(queue(), {}, generation, standings(), ledger);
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
    Generation describe(i64 number) const
    {
        return {m_options, model(), tours(), view(m_edges), view(m_workshop), number};
    }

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
                    return TourEvolution::bytesNeeded(*problem.tour, population, eaxNeighbours) + 320.0 * nodes +
                           population * (4.0 * double(cycleWords(nodes, options.children)) + 32 * options.children +
                                         16.0 * double(jointsKeptFor(options, nodes)) + 24);
                },
            .create = [](const Problem& problem, const Settings& settings,
                         std::unique_ptr<Stream> stream) -> std::unique_ptr<Evolution> {
                return std::make_unique<Eax>(problem, optionsFrom(settings, EaxOptions(*problem.tour)),
                                             std::move(stream));
            }};
}

}
