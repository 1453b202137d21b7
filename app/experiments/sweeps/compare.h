#pragma once

#include "app/experiments/sweeps/sweep_folder.h"

namespace evoscope {

/// Pools the runs that differ only in their seed, and tests the groups that share its problem and input against the one
/// numbered `baseline`.
Comparison compare(const RunCourses& runs, int baseline = 0);

/// A row for each group.
std::string writeComparisonCsv(const Comparison& comparison);

/// What the figure plots: some hundred rows for each group.
std::string writeCurvesCsv(const Comparison& comparison, Against against);

/// A row for each run.
std::string writeSummaryCsv(const Comparison& comparison);
bool isSummaryCsv(std::string_view text);

}
