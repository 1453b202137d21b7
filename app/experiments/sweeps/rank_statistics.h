#pragma once

#include <vector>

// Statistics that use only the order of values, so that a run that never reached its target can count as infinite.
namespace evoscope {

/// The interval has at least 95% confidence. It is NaN for fewer than six values, where none does.
struct Median {
    double value, low, high;
};

Median medianOf(std::vector<double> values);

struct RankTest {
    double p;      ///< Two-sided.
    double effect; ///< Vargha and Delaney's A: the chance that a value of `a` is below one of `b`, ties counting half.
};

/// Exact if a sample has at most 8 values and nothing is tied; else normal, corrected for ties and continuity.
RankTest mannWhitney(const std::vector<double>& a, const std::vector<double>& b);

/// Holm's correction. A NaN is no test, and stays.
std::vector<double> correctedForMany(std::vector<double> ps);

}
