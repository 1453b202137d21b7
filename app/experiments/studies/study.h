#pragma once

#include "app/families/setup.h"
#include "gpu/tuning/study_data.h"

namespace evoscope {

/// What is tuned, and how far that has come.
struct Study : StudyData {
    RunSpec spec; ///< Without an input if a program is tuned.
    Settings stop;
    std::vector<std::string> command;
    Path folder; ///< Where the program starts.
    double timeout = INFINITY;
    std::vector<std::string> wholeKeys; ///< Rounded, whatever their scale.
    int batch = 4;
    int seeds = 1;                       ///< For each trial.
    int freshSeeds = 0;                  ///< For the confirmation.
    std::array<int, 2> freshSuccesses{}; ///< Of the winner, and of the defaults.
    i64 seed = 1;
    bool wantsEvaluations = false;
    bool countsEpisodes = false; ///< In place of evaluations, whose cost differs when `episodes` is tuned.
    bool runsMaximize = false;
    bool isRandom = false; ///< Random search, to compare with.

    /// The seed of one run of a trial. A trial of -1 is the confirmation, whose seeds no trial has.
    i64 seedOf(int trial, int run) const;

    Settings settingsOf(const std::vector<double>& values) const;
    std::vector<std::string> commandOf(const std::vector<double>& values) const;

    /// For the user to read, with quotes where a shell would need them.
    std::string commandText() const;

    /// The problem, or the program that is tuned.
    Input input() const;

    /// Empty unless the stopping rules favour some trials.
    std::string budgetWarning() const;

    /// Derives the objective and the scores from the trials' runs. Evaluations to the target say nothing until a run
    /// has reached it, so until then the best scores count.
    void rescore();

    /// A cost is that of all its runs for each one that reached the target; with none, as if half a run had.
    double scoreOfRuns(const Trial& trial) const;

    /// The trial's first run.
    RunSpec specOf(int trial) const;
};

/// Scripts and study files rely on these words.
inline const std::vector<std::string> objectiveNames{"best",     "evaluations", "printed",
                                                     "episodes", "qd_score",    "hypervolume"};

inline constexpr int mostTrials = 1000;
inline constexpr int mostSeedsOfTrial = 1000;
inline constexpr int mostDimensions = 32;

/// Throws an InputError unless the study can be carried out.
void requireSensible(const Study& study);

}
