#pragma once

#include "app/runs/input.h"
#include "gpu/core/parameters.h"

#include <memory>

namespace evoscope {

/// All that decides a run's course on a back end.
struct RunSpec {
    std::shared_ptr<const Input> input;
    std::string algorithm; ///< Empty for the problem's default.
    Settings settings;
    SettingChanges changes;

    /// What is in force once `generation` has finished.
    Settings settingsAfter(i64 generation) const
    {
        Settings result = settings;
        for (auto change = changes.begin(); change != changes.upper_bound(generation); ++change)
            result = overridden(result, change->second);
        return result;
    }
};

}
