#pragma once

#include "gpu/tuning/gaussian_process.h"
#include "gpu/tuning/search_space.h"

#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace evoscope {

struct Trial {
    std::vector<double> values; ///< One for each dimension.
    double score = NAN;
    std::string error;
    double seconds = 0;

    // Of its runs.
    double meanBest = NAN;
    double evaluations = 0;
    int successes = 0;
    double episodes = 0;
    double bestVariance = 0;        ///< Of the mean best score,
    double evaluationsVariance = 0; ///< and of the logarithm of the evaluations.

    bool isRunning() const { return std::isnan(score) && error.empty(); }
};

/// A tuning study, as far as it is shown.
struct StudyData {
    enum class Objective { Best, Evaluations, Printed, Episodes, QdScore, Hypervolume };

    std::string name;
    SearchSpace space;
    Objective objective = Objective::Printed;
    bool maximizes = false;
    int wanted = 1;
    std::vector<Trial> trials;

    int winner = -1;        ///< Set when the study is complete.
    double confirmed = NAN; ///< The winner's score on fresh seeds,
    double defaults = NAN;  ///< and that of the settings as they were, on the same seeds.

    int ended() const;

    /// Whether a score is what it costs to reach the target.
    bool scoresCost() const { return objective == Objective::Evaluations || objective == Objective::Episodes; }

    /// Whether the winner did no better than the defaults on fresh seeds.
    bool isWinnerRefuted() const { return !std::isnan(defaults) && !(lossOf(confirmed) < lossOf(defaults)); }

    /// The trial with the best score; -1 if none has one.
    int leader() const;

    /// The winner or, until there is one, the leader.
    int favourite() const { return winner >= 0 ? winner : leader(); }

    /// What the model is fitted to: lower is better, and costs are taken as logarithms.
    std::vector<Observation> observations() const;
    UnitPoint pointOf(const Trial& trial) const;
    double lossOf(double score) const;
    double scoreOf(double loss) const;
};

}
