#pragma once

#include "gpu/tours/eax/generation.h"

// The end of a generation, in which the best children change their parent A.

namespace evoscope::inline EVO_BACKEND {

/// While good children are plentiful, several for each parent. The last choices decide which edges are lost for good,
/// so those are made slowly.
EVO_DEVICE inline i64 survivorCount(const Block& team, const Generation& generation)
{
    i64 gaining = 0;
    for (const int meritClass : team.share(meritClasses))
        gaining += meritClass > 0 ? generation.buffers.meritCounts[meritClass] : 0;
    gaining = team.sum(gaining);
    const i64 population = generation.options.common.population;
    return clip(gaining * gaining / (25 * population), population / 2, 3 * population);
}

/// Diversity is the whole population's to spend, so in the first stage only the best children of all pairs survive.
EVO_DEVICE inline int lowestSurvivingClass(const Block& team, const Generation& generation)
{
    const i64 survivors = survivorCount(team, generation);
    int outranked = 0; // Classes with fewer than that above them.
    for (int first = 0, above = 0; first < meritClasses; first += team.size()) {
        const int meritClass = meritClasses - 1 - first - team.rank();
        const Scan scan = team.scan(meritClass >= 0 ? generation.buffers.meritCounts[meritClass] : 0);
        outranked += meritClass >= 0 && above + scan.before < survivors;
        above += scan.total;
    }
    return meritClasses - team.sum(outranked);
}

/// The next after `previous` in the order of merit, or -1.
EVO_DEVICE inline int nextBest(Span<Rating> ratings, int previous)
{
    const auto precedes = [&](int a, int b) {
        return ratings[a].merit > ratings[b].merit || (ratings[a].merit == ratings[b].merit && a < b);
    };
    int best = -1;
    for (int child = 0; child < ratings.size; ++child) {
        if (ratings[child].merit > 0 && (previous < 0 || precedes(previous, child)) &&
            (best < 0 || precedes(child, best)))
            best = child;
    }
    return best;
}

EVO_DEVICE inline void replaceParent(const Block& team, int pair, const Generation& generation)
{
    const Span<Rating> ratings = generation.buffers.ratings.row(pair, generation.options.children);
    const int lowestClass = generation.isSecondStage() ? 0 : lowestSurvivingClass(team, generation);
    const auto survives = [&](int index) { return index >= 0 && classOf(ratings[index].merit) >= lowestClass; };
    const int winner = nextBest(ratings, -1);
    if (!survives(winner)) {
        if (team.leads())
            generation.births.carryOver(generation.number, pair, pair);
        return;
    }

    const int nodes = generation.tours.nodes;
    Child<Block> child(team, generation.model, generation.tours[pair], nodes, nodes);
    if (const Rating rating = ratings[winner]; rating.joints > 0)
        child.adopt(generation.buffers.joints.slice(rating.firstJoint, rating.joints));
    else
        generation.build(child, pair * generation.options.children + winner);
    const int mostSiblings = generation.isSecondStage() ? 0 : 7;
    for (int tried = 0, next = winner; tried < mostSiblings && survives(next = nextBest(ratings, next)); ++tried) {
        if (const Rating sibling = ratings[next]; sibling.joints > 0 && sibling.joints <= jointsOfSmallChild)
            child.combine(generation.buffers.joints.slice(sibling.firstJoint, sibling.joints));
    }
    Cost growth = 0;
    int exchanged = 0;
    i64 entropy = 0;
    child.forEachChange([&](int a, int b, int change) {
        growth += change * costOf(generation.model, a, b);
        exchanged += change > 0;
        entropy += changeCount(generation.edges, generation.model, a, b, change);
    });
    growth = team.sum(growth);
    entropy = team.sum(entropy);
    Changes changes;
    changes.counts[TourCrossover] = 1;
    changes.counts[EdgeExchange] = team.sum(exchanged);
    if (team.leads()) {
        generation.births.bear(generation.number, pair, pair, generation.model.score(generation.tours.costs[pair]),
                               changes);
        generation.tours.costs[pair] += growth;
        fetchAdd(generation.edges.total[0], entropy);
    }
    child.replaceParent();
}

}
