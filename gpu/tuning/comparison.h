#pragma once

#include "gpu/core/against.h"

#include <algorithm>
#include <memory>

namespace evoscope {

/// What a comparison needs of one run.
struct RunCourse {
    struct Record {
        std::array<double, progressMeasures.size()> when; ///< By Against; NaN for what was not counted.
        double best;
        double indicator = NAN;
    };

    std::string file;
    /// With the problem, the algorithm, the stopping rules, and as `input` a checksum or the folder of a program.
    Settings settings;
    std::string stopped;
    bool maximizes = false;
    std::vector<Record> records; ///< Where a score changed, and the last generation. Never empty.

    double target = NAN;
    std::string indicator; ///< qd_score or hypervolume; empty unless it keeps many answers.

    bool counts(Against against) const
    {
        return std::isfinite(records.front().when[int(against)] + records.back().when[int(against)]);
    }
};

/// The median that it takes to reach the target, and its 95% interval. A run that missed counts as infinite.
struct CostToTarget {
    double median = NAN, low = NAN, high = NAN;
};

/// The quartiles of a group's best scores, at one point of their progress.
struct Band {
    double x, low, median, high;
};

/// The runs that differ only in their seed.
struct RunGroup {
    std::vector<std::string> values; ///< Of the comparison's keys.
    std::vector<std::shared_ptr<const RunCourse>> runs;
    int successes = 0;
    double best = NAN;               ///< The median.
    std::optional<double> indicator; ///< The median, if runs are compared by that. The bands are then of it.

    CostToTarget evaluations, episodes, steps;

    /// Against the baseline: Mann–Whitney's two-sided p, that after Holm's correction, and the chance that one of these
    /// runs beats one of the baseline's.
    double p = NAN, correctedP = NAN, effect = NAN;

    std::string label; ///< The user's own, if any.

    /// At `pieces` even steps from `low` to `high`, as far as every run has a score. A run that has ended keeps its
    /// last one.
    std::vector<Band> bands(Against against, double low, double high, double pieces) const;

    bool counts(Against against) const
    {
        return std::ranges::all_of(runs, [&](const auto& run) { return run->counts(against); });
    }
};

struct Comparison {
    std::vector<std::string> keys; ///< The settings that differ.
    std::vector<RunGroup> groups;
    int baseline = 0;
    Against cost = Against::Evaluations; ///< Episodes, where the groups play different numbers in one evaluation.
    bool testsCost = false; ///< Or else the best scores, when no run of the baseline's problem reached a target.
    std::string warning;    ///< Of a budget that favours some groups.
    std::string indicator;  ///< If all runs have the same one, it is compared in place of their best scores.

    std::string labelOf(int group) const;

    /// NaN unless all runs have the same one.
    double target() const;

    /// The furthest that any run has come.
    double extent(Against against) const;

    /// Scripts rely on these words.
    const char* tested() const
    {
        return testsCost ? measureOf(cost).name : indicator.empty() ? "best" : indicator.c_str();
    }

    /// Whether any group does.
    bool counts(Against against) const
    {
        return std::ranges::any_of(groups, [&](const RunGroup& group) { return group.counts(against); });
    }
};

}
