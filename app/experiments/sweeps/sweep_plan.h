#pragma once

#include "app/families/request.h"

namespace evoscope {

/// A sweep as the user asked for it. Its folder keeps this, so that it can be continued.
struct SweepPlan {
    static constexpr const char* fileName = "sweep.json";

    Request request;

    /// Each is KEY=A,B,C. A key that is given more than once has one value each time.
    std::vector<std::string> varied;
    int seeds = 1;
};

void writeSweepPlan(const Path& folder, SweepPlan plan, std::size_t runs);

/// Throws an InputError if the folder has none, and UntrustedCode unless any code that it names may run.
SweepPlan readSweepPlan(const Path& folder, Trust trust);

/// 0 if the folder has no plan.
i64 plannedRuns(const Path& folder);

}
