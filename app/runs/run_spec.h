#pragma once

#include "app/problems/input.h"
#include "gpu/backend.h"

namespace evoscope {

/// All that decides a run's course on a back end.
struct RunSpec {
    std::shared_ptr<const Input> input;
    std::string algorithm; ///< Empty for the problem's default.
    Settings settings;
    SettingChanges changes;

    /// What is in force once `generation` has finished.
    Settings settingsAfter(i64 generation) const;
};

/// A spec that has been checked and completed with defaults, and what it describes.
struct Setup {
    RunSpec spec;
    Problem problem;
    Parameters parameters;
    std::vector<std::string> warnings;

    const Algorithm& algorithm() const;

    /// Those of `settings` that differ from what is in force after `generation`, checked and in their one spelling.
    /// Throws an InputError if one of them cannot change during a run.
    Settings checkedChange(const Settings& settings, i64 generation) const;
};

Setup prepare(const RunSpec& spec);

}
