#pragma once

#include "app/experiments/sweeps/sweep_plan.h"

namespace evoscope {

struct SweepOptions {
    bool runsAllAgain = false;
    int places = 0;
    bool wantsJson = false;
};

/// Does the runs that the folder lacks, prints the comparison, and returns the exit status.
int driveSweep(const SweepPlan& plan, const Path& folder, const SweepOptions& options);

}
