#pragma once

#include "app/runs/recipe.h"
#include "ui/tune/study_data.h"

namespace evoscope {

/// What is tuned, and how far that has come.
struct Study : StudyData {
    Recipe recipe; ///< Without an input if a program is tuned.
    Settings stop;
    std::vector<std::string> command;
    Path folder; ///< Where the program starts.
    double timeout = INFINITY;
    std::vector<std::string> wholeKeys; ///< Rounded, whatever their scale.
    int batch = 4;
    int seeds = 1;      ///< For each trial.
    int freshSeeds = 0; ///< For the confirmation.
    i64 seed = 1;
    bool isRandom = false; ///< Random search, to compare with.

    /// The seed of one run of a trial. A trial of -1 is the confirmation, whose seeds no trial has.
    i64 seedOf(int trial, int run) const;

    Settings settingsOf(const std::vector<double>& values) const;
    std::vector<std::string> commandOf(const std::vector<double>& values) const;

    /// The trial's first run.
    Recipe recipeOf(int trial) const;
};

inline constexpr int mostTrials = 1000;
inline constexpr int mostSeedsOfTrial = 1000;
inline constexpr int mostDimensions = 32;

/// From NAME=LOW:HIGH[:log|:int].
Dimension parseDimension(const std::string& text);

/// Throws an InputError unless the study can be carried out.
void requireSensible(const Study& study);

}
