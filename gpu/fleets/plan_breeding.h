#pragma once

// The kernels that begin and end a generation of plans.

#include "gpu/core/algorithm.h"
#include "gpu/fleets/partition_crossover.h"

namespace evoscope::inline EVO_BACKEND {

struct Stall {
    static constexpr const char* layout = "i8,i8";

    i64 record = 0; ///< The champion's cost at the end of the last cooling.
    i64 coolings = 0;
};

struct PlanBreeding {
    FleetModel<View> model;
    PlanGenomes<View> parents;
    PlanGenomes<View> children;
    PlanGenomes<View> champion;
    BirthRecords births;
    Span<int> ranking;
    Stall* stall;
    u64 seed;
    float mating;
    bool endsCooling;
    int patience;
    int moves;
    double temperature;

    EVO_DEVICE double scoreOf(const PlanTotals& totals) const { return double(totals.score) / model.costsPerUnit; }
};

EVO_DEVICE inline void copyPlan(const Block& team, const FleetModel<View>& model, const PlanGenome& from,
                                const PlanGenome& to)
{
    copyTogether(team, Span<StopGene>{from.stops, model.stopCount()}, to.stops);
    copyTogether(team, Span<RouteGene>{from.routes, model.routes}, to.routes);
}

EVO_DEVICE inline void breedPlan(const Block& team, int index, const PlanBreeding& breeding, i64 generation)
{
    const int population = int(breeding.ranking.size);
    const PlanGenome parent = breeding.parents[index];
    const PlanGenome child = breeding.children[index];
    Random random(breeding.seed, generation, index, Purpose::Pairing);
    int taken = 0;
    if (random.chance(breeding.mating)) {
        // Mates are neighbours on a ring, so that a good plan takes over slowly.
        const int mate = (index + 1 + random.below(lesser(8, population - 1))) % population;
        taken = PartitionCrossover(team, breeding.model, parent, breeding.parents[mate]).makeChild(child);
    }
    if (taken == 0)
        copyPlan(team, breeding.model, parent, child);
    if (team.leads())
        child.totals->crossovers = taken;
}

EVO_DEVICE inline void rankPlans(const Block& team, int, const PlanGenomes<View>& plans, Span<int> ranking)
{
    for (const int index : team.share(int(ranking.size))) {
        const i64 cost = plans.totals[index].cost;
        int rank = 0;
        for (int other = 0; other < ranking.size; ++other)
            rank += plans.totals[other].cost < cost + (other < index);
        ranking[rank] = index;
    }
    team.sync();
}

/// The share of the legs of a few plans that the best one lacks.
EVO_DEVICE inline double shareOfOtherLegs(const Block& team, const PlanBreeding& breeding)
{
    const int population = int(breeding.ranking.size);
    const int samples = lesser(population - 1, 4);
    const StopGene* const best = breeding.children[breeding.ranking[0]].stops;
    int others = 0;
    for (int sample = 1; sample <= samples; ++sample) {
        const StopGene* const own = breeding.children[breeding.ranking[sample * (population - 1) / samples]].stops;
        for (const int stop : team.share(breeding.model.stopCount()))
            others +=
                own[stop].next != absent && own[stop].next != best[stop].next && best[own[stop].next].next != stop;
    }
    return double(team.sum(others)) / greater(samples, 1) / breeding.model.stopCount();
}

EVO_DEVICE inline PopulationStatus judgeCooling(const PlanBreeding& breeding, const GenerationContext& context)
{
    Stall& stall = *breeding.stall;
    const PlanTotals& champion = breeding.champion.totals[0];
    if (context.isFirst)
        stall = {champion.cost, 0};
    if (breeding.endsCooling)
        stall = {champion.cost, stall.record - champion.cost > champion.score / 1000 ? 0 : stall.coolings + 1};
    return stall.coolings >= breeding.patience ? PopulationStatus::Converged : PopulationStatus::Evolving;
}

EVO_DEVICE inline void concludePlans(const Block& team, int, const PlanBreeding& breeding,
                                     const GenerationContext& context)
{
    const int population = int(breeding.ranking.size);
    const Span<PlanTotals> totals = breeding.children.totals;
    rankPlans(team, 0, breeding.children, breeding.ranking);
    const PlanTotals top = totals[breeding.ranking[0]];
    const bool isRecord = context.generation == 1 || top.cost < breeding.champion.totals[0].cost;
    i64 lag = 0;
    int moves = 0;
    for (const int index : team.share(population)) {
        const PlanTotals& own = totals[index];
        if (context.generation == 1)
            breeding.births.bear(1, index);
        else
            breeding.births.bear(context.generation, index, index, breeding.scoreOf(breeding.parents.totals[index]),
                                 {{own.crossovers, own.moves}});
        lag += (own.score - top.score) / population;
        moves += own.moves;
    }
    lag = team.sum(lag);
    moves = team.sum(moves);
    const double diversity = shareOfOtherLegs(team, breeding);
    if (isRecord)
        copyPlan(team, breeding.model, breeding.children[breeding.ranking[0]], breeding.champion[0]);
    team.sync();
    if (!team.leads())
        return;

    if (isRecord) {
        breeding.champion.totals[0] = top;
        breeding.births.crown(context.generation, breeding.ranking[0], breeding.scoreOf(top));
        context.progress->best = breeding.scoreOf(top);
        context.noteImprovement();
    }
    const i64 evaluations = i64(population) * breeding.moves;
    Statistics statistics =
        quantilesOf(population, [&](int rank) { return breeding.scoreOf(totals[breeding.ranking[rank]]); });
    statistics.mean = double(top.score + lag) / breeding.model.costsPerUnit;
    statistics.diversity = diversity;
    statistics.own1 = breeding.champion.totals[0].routes;
    statistics.own2 = breeding.champion.totals[0].unserved;
    statistics.own3 = breeding.temperature;
    statistics.own4 = double(moves) / double(evaluations);
    context.record(statistics, evaluations, judgeCooling(breeding, context));
}

}
