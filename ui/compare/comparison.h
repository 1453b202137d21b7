#pragma once

#include "gpu/core/parameters.h"

#include <array>
#include <memory>

namespace evoscope {

enum class Against { Generations, Evaluations, Seconds };

/// What a comparison needs of one run.
struct RunCourse {
    struct Record {
        std::array<double, 3> when; ///< By Against.
        double best;
    };

    std::string file;
    Settings settings; ///< With the problem, its input's checksum, the algorithm and the stopping rules.
    std::string stopped;
    bool maximizes = false;
    std::vector<Record> records; ///< Where the champion changed, and the last generation. Never empty.
};

/// The runs that differ only in their seed.
struct RunGroup {
    std::vector<std::string> values; ///< Of the comparison's keys.
    std::vector<std::shared_ptr<const RunCourse>> runs;
    int successes = 0;
    double best = NAN; ///< The median.

    /// The median to the target, and its 95% interval. A run that missed the target counts as infinite.
    double evaluations = NAN, fewest = NAN, most = NAN;

    /// Against the baseline: Mann–Whitney's two-sided p, that after Holm's correction, and the chance that one of these
    /// runs beats one of the baseline's.
    double p = NAN, correctedP = NAN, effect = NAN;
};

struct Comparison {
    std::vector<std::string> keys; ///< The settings that differ.
    std::vector<RunGroup> groups;
    int baseline = 0;
    bool testsEvaluations = false; ///< Or else the best scores, when no run reached a target.
};

}
