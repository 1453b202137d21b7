#include "app/experiments/sweeps/rank_statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace evoscope {
namespace {

/// The orderings for each U are the coefficients of a Gaussian binomial, built one factor at a time.
double exactTail(int fewer, int more, int u)
{
    std::vector<long double> orderings(u + 1);
    orderings[0] = 1;
    long double all = 1;
    for (int factor = 1; factor <= fewer; ++factor) {
        for (int power = u; power >= more + factor; --power)
            orderings[power] -= orderings[power - more - factor];
        for (int power = factor; power <= u; ++power)
            orderings[power] += orderings[power - factor];
        all = all * (more + factor) / factor;
    }
    return double(std::accumulate(orderings.begin(), orderings.end(), 0.0L) / all);
}

}

Median medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    const int count = int(values.size());
    const auto chanceOf = [&](int below) {
        return std::exp(std::lgamma(count + 1.0) - std::lgamma(below + 1.0) - std::lgamma(count - below + 1.0) -
                        count * std::log(2.0));
    };
    int rank = -1;
    for (double tail = chanceOf(0); tail <= 0.025; tail += chanceOf(rank + 1))
        ++rank;
    return {values[(count - 1) / 2] / 2 + values[count / 2] / 2, rank < 0 ? NAN : values[rank],
            rank < 0 ? NAN : values[count - 1 - rank]};
}

RankTest mannWhitney(const std::vector<double>& a, const std::vector<double>& b)
{
    std::map<double, std::pair<double, double>> counts;
    for (const double value : a)
        ++counts[value].first;
    for (const double value : b)
        ++counts[value].second;
    double wins = 0;
    double ties = 0;
    for (auto above = double(b.size()); const auto& [value, count] : counts) {
        above -= count.second;
        wins += count.first * (above + count.second / 2);
        ties += std::pow(count.first + count.second, 3) - (count.first + count.second);
    }
    const double pairs = double(a.size()) * double(b.size());
    const auto total = double(a.size() + b.size());
    const double u = std::min(wins, pairs - wins);
    const double spread = std::sqrt(pairs / 12 * (total + 1 - ties / (total * (total - 1))));
    const auto [fewer, more] = std::minmax({int(a.size()), int(b.size())});
    const double p = fewer <= 8 && ties == 0 ? 2 * exactTail(fewer, more, int(u))
                     : spread > 0            ? std::erfc((pairs / 2 - u - 0.5) / spread / std::sqrt(2.0))
                                             : 1;
    return {std::min(p, 1.0), wins / pairs};
}

std::vector<double> correctedForMany(std::vector<double> ps)
{
    std::vector<double*> tests;
    for (double& p : ps) {
        if (!std::isnan(p))
            tests.push_back(&p);
    }
    std::ranges::sort(tests, {}, [](const double* p) { return *p; });
    double largest = 0;
    for (std::size_t rank = 0; rank < tests.size(); ++rank)
        *tests[rank] = largest = std::clamp(*tests[rank] * double(tests.size() - rank), largest, 1.0);
    return ps;
}

}
