#pragma once

#include "app/experiments/sweeps/compare.h"
#include "app/io/json.h"
#include "app/service/outputs.h"

// What `sweep`, `info` and `export` do with a folder of runs.
namespace evoscope {

/// Warns of the files that it leaves out, and of an unfair budget.
Comparison compareFolder(const Path& folder, int baseline = 0);

void printComparison(Json keys, const Comparison& comparison, bool asJson);

/// The figure, or as CSV the table or the curves.
void exportComparison(Comparison comparison, const Output& output);

}
