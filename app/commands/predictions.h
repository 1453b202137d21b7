#pragma once

#include "app/formats/json.h"
#include "app/runs/run_reader.h"

// What commands say of a run that has learnt a table.
namespace evoscope {

struct Predictions {
    std::shared_ptr<const Task> task;
    std::vector<float> outputs;
    std::vector<double> labels;
};

/// The champion of `run` on the rows of `table`. `settings` say how to read that.
Predictions predictTable(const Path& run, const Path& table, const Settings& settings, bool wantsLabels);

/// The champion's quality on all training and all validation rows, and in JSON how the table was read. Empty for
/// other problems.
Json tableKeys(const Problem& problem, const Snapshots& snapshots, bool asJson);

}
