#pragma once

#include "gpu/core/common_options.h"
#include "gpu/tours/eax/child.h"
#include "gpu/tours/eax/edge_counts.h"
#include "gpu/tours/tour_evolution.h"

// The kernels of one generation: they pair the tours, and rate each pair's children.
// With the edge counts frozen meanwhile, all pairs and all their children are independent.

namespace evoscope::inline EVO_BACKEND {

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

/// Most children are small, and a warp makes them in shared memory. Those beyond a tier's limits wait for the next.
struct Tier {
    int number;
    int capacity;
    int reach;
};

struct Stage {
    static constexpr const char* layout = "i8,i8,i8";

    i64 isSecond = 0;
    i64 beganAt = 0;
    i64 longestStall = 0; ///< Set when the stage first stalls.
};

/// Merits are counted in classes, four to a doubling. The first class holds the children that gain nothing.
inline constexpr int meritClasses = 384;

/// A child with at most this many joints has room of its own to keep them.
inline constexpr int jointsOfSmallChild = 48;

EVO_DEVICE inline int classOf(double merit)
{
    return clip(int(bitCast<u64>(merit * 0x1p56) >> 50) - 4 * 1023, 0, meritClasses - 1);
}

struct Tally {
    int waiting[3] = {}; ///< For each tier.
    int taken[3] = {};
    i64 jointsKept = 0;
};

struct Rating {
    double merit = 0; ///< 0 if the child is not to survive.
    i64 firstJoint = 0;
    int joints = 0; ///< 0 if there was no room to keep them.
};

template <class Memory>
struct EaxBuffers {
    Array<Memory, Stage> stage;
    Array<Memory, Tally> tally;
    Array<Memory, int> partners; ///< Each tour's parent B: the next in a random ring.
    Array<Memory, PairSummary> summaries;
    Array<Memory, int> cycleWords;
    Array<Memory, Rating> ratings;
    Array<Memory, int> meritCounts; ///< How many children each class has.
    Array<Memory, int> waiting;     ///< A row of children for each tier after the first.
    Array<Memory, Joint> joints;    ///< Of the children that may win.

    static void fields(auto visit, auto&... self)
    {
        visit("stage", self.stage...);
        visit("tally", self.tally...);
        visit("partners", self.partners...);
        visit("summaries", self.summaries...);
        visit("cycle_words", self.cycleWords...);
        visit("ratings", self.ratings...);
        visit("merit_counts", self.meritCounts...);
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
    EaxBuffers<View> buffers;
    i64 number;
    BirthRecords births;

    EVO_DEVICE bool isSecondStage() const { return buffers.stage[0].isSecond != 0; }
    EVO_DEVICE Random random(int index, Purpose purpose) const
    {
        return {u64(options.common.seed), number, u32(index), purpose};
    }

    EVO_DEVICE PairCycles cyclesOf(int pair) const
    {
        return cyclesAt(&buffers.summaries[pair],
                        buffers.cycleWords.row(pair, cycleWords(tours.nodes, options.children)).data, tours.nodes);
    }

    template <class Team>
    EVO_DEVICE bool build(Child<Team>& child, int index) const
    {
        return child.build(cyclesOf(index / options.children), index % options.children, isSecondStage(),
                           random(index, Purpose::Child));
    }
};

EVO_DEVICE inline void formRing(int place, const Generation& generation)
{
    const int population = generation.options.common.population;
    const Shuffle ring(population, generation.random(0, Purpose::Pairing));
    generation.buffers.partners[ring[place]] = ring[(place + 1) % population];
}

EVO_DEVICE inline void findCycles(const Block& team, int index, const Generation& generation, int firstPair)
{
    const int pair = firstPair + index;
    const Tour b = generation.tours[generation.buffers.partners[pair]];
    CycleFinder finder(team, generation.tours[pair], generation.cyclesOf(pair));
    if (generation.isSecondStage())
        finder.findAll(b, generation.options.children, generation.random(pair, Purpose::Cycles));
    else
        finder.findSome(b, generation.options.children, generation.random(pair, Purpose::Cycles));
    if (Tally& tally = generation.buffers.tally[0]; index == 0 && team.leads())
        tally = {.jointsKept = pair == 0 ? generation.buffers.ratings.size * jointsOfSmallChild : tally.jointsKept};
    for (const int meritClass : team.share(pair == 0 ? meritClasses : 0))
        generation.buffers.meritCounts[meritClass] = 0;
}

template <class Team>
EVO_DEVICE double meritOf(const Team& team, const Child<Team>& child, const Generation& generation, int pair)
{
    const Cost gain = child.gain();
    const Span<Cost> costs = generation.tours.costs;
    const bool resemblesB = generation.isSecondStage() &&
                            costs[pair] - gain == costs[generation.buffers.partners[pair]] &&
                            2 * child.cuts() >= generation.buffers.summaries[pair].differing;
    if (gain < leastGain(generation.isSecondStage()) || resemblesB)
        return 0;
    if (generation.options.survival == Survival::Greedy)
        return double(gain);

    i64 loss = 0;
    int changes = 0;
    child.forEachChange([&](int a, int b, int change) {
        loss += entropyLoss(generation.edges, generation.model, generation.tours, a, b, change);
        ++changes;
    });
    loss = team.sum(loss);
    if (gain == 0) // Below any child that gains. Joining the sub-tours may have brought A back.
        return team.sum(changes) > 0 ? 0x1p-56 / double(greater<i64>(loss + (i64(1) << 44), 1)) : 0;
    return double(gain) / (loss > 0 ? double(loss) : 1e-8 * EdgeCounts<View>::scale);
}

template <class Team>
EVO_DEVICE void rateChild(const Team& team, int index, const Generation& generation, Tier tier)
{
    const EaxBuffers<View>& buffers = generation.buffers;
    Tally& tally = buffers.tally[0];
    const int pair = index / generation.options.children;
    Child<Team> child(team, generation.model, generation.tours[pair], tier.capacity, tier.reach);
    Rating rating;
    if (index % generation.options.children < buffers.summaries[pair].children) {
        if (generation.build(child, index))
            rating.merit = meritOf(team, child, generation, pair);
        else if (team.leads())
            buffers.waiting[tier.number * buffers.ratings.size + fetchAdd(tally.waiting[tier.number + 1], 1)] = index;
    }
    if (const Span<Joint> joints = child.joints(); rating.merit > 0) {
        rating.firstJoint = joints.size <= jointsOfSmallChild
                                ? i64(index) * jointsOfSmallChild
                                : team.broadcast(team.leads() ? fetchAdd(tally.jointsKept, joints.size) : 0);
        if (team.leads())
            fetchAdd(buffers.meritCounts[classOf(rating.merit)], 1);
        if (rating.firstJoint + joints.size <= buffers.joints.size) {
            copyTogether(team, joints, &buffers.joints[rating.firstJoint]);
            rating.joints = int(joints.size);
        }
    }
    if (team.leads())
        buffers.ratings[index] = rating;
}

EVO_DEVICE inline void rateFirstTier(const Warp& team, int index, const Generation& generation, Tier tier,
                                     int firstChild)
{
    rateChild(team, firstChild + index, generation, tier);
}

EVO_DEVICE inline void rateWaiting(const Block& team, int, const Generation& generation, Tier tier)
{
    const EaxBuffers<View>& buffers = generation.buffers;
    Tally& tally = buffers.tally[0];
    const auto take = [&] { return team.broadcast(team.leads() ? fetchAdd(tally.taken[tier.number], 1) : 0); };
    for (int next = take(); next < tally.waiting[tier.number]; next = take())
        rateChild(team, buffers.waiting[(tier.number - 1) * buffers.ratings.size + next], generation, tier);
}

}
