#pragma once

#include "gpu/core/random.h"
#include "gpu/core/team.h"

// Choosing parents from a population sorted by integer cost, lowest first. Weights are integers, so that both back
// ends choose alike.
namespace evoscope {

enum class Selection { Tournament, Roulette };
enum class Scaling { Rank, Linear, Sigma, None };

inline namespace EVO_BACKEND {

/// Gives each rank its share of the roulette wheel. Costs are negative when a score is maximised.
EVO_DEVICE inline void scaleCosts(const Block& team, int, Span<i64> costs, Scaling scaling, Span<i64> weights)
{
    constexpr i64 full = 1 << 20;
    const int count = int(costs.size);
    const i64 best = costs[0];
    const i64 spread = greater<i64>(costs[count - 1] - best, 1);
    const auto ratio = [&](i64 part, i64 whole) {
        return whole == 0 ? full : i64(double(part) / double(whole) * full);
    };
    const auto lag = [&](int rank) { return ratio(costs[rank] - best, spread); };

    i64 sum = 0;
    i64 squares = 0;
    for (const int rank : team.share(count)) {
        sum += lag(rank);
        squares += lag(rank) * lag(rank);
    }
    const i64 mean = team.sum(sum) / count;
    const auto deviation = i64(sqrt(double(greater<i64>(team.sum(squares) / count - mean * mean, 0))));

    for (const int rank : team.share(count)) {
        i64 weight = count - rank;
        if (scaling == Scaling::Linear)
            weight = full - lag(rank);
        else if (scaling == Scaling::Sigma)
            weight = mean + 2 * deviation - lag(rank);
        else if (scaling == Scaling::None)
            weight = best < 0 ? ratio(costs[rank], best) : ratio(best, costs[rank]);
        weights[rank] = greater<i64>(weight, 1);
    }
}

/// `wheel` holds the running sums of the weights.
EVO_DEVICE inline int spinRoulette(Span<i64> wheel, Random& random)
{
    const auto ball = i64(random.wideBits() % u64(wheel[wheel.size - 1]));
    return firstWhere(int(wheel.size), [&](int rank) { return wheel[rank] > ball; });
}

EVO_DEVICE inline int holdTournament(int count, int entrants, Random& random)
{
    int winner = count;
    for (int entrant = 0; entrant < entrants; ++entrant)
        winner = lesser(winner, random.below(count));
    return winner;
}

}
}
