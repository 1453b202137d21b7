#pragma once

#include "app/families/attachments.h"
#include "app/runs/run_spec.h"
#include "gpu/core/family.h"

namespace evoscope {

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

Setup prepare(const RunSpec& spec, Fetching fetching = Fetching::Forbidden);

}
