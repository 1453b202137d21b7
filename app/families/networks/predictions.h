#pragma once

#include "app/families/run_reader.h"
#include "app/io/json.h"
#include "gpu/networks/evaluator.h"

// What commands say of a run that has learnt a table.
namespace evoscope {

struct Predictions {
    std::shared_ptr<const Task> task;
    std::vector<float> outputs;
    std::vector<double> labels;
    std::vector<std::string> notes; ///< Of how the table was read.
};

/// The champion of `run` on the rows of `table`. `settings` say how to read that.
Predictions predictTable(const Path& run, const Path& table, const Settings& settings, bool wantsLabels);

/// The champion's quality on all training and all validation rows, and in JSON how the table was read. Empty for
/// other problems.
Json tableKeys(const Problem& problem, const Snapshot& snapshot, bool asJson);

}
