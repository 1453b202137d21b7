#pragma once

#include "app/families/networks/amounts.h"
#include "gpu/tables/dataset.h"

namespace evoscope {

/// Another table, with the columns that a task has learnt from.
struct FreshRows {
    std::vector<float> values;
    std::vector<double> labels; ///< If they were wanted. A class that the task does not know is -1.
};

/// `learntUnits` is called only if the table has amounts.
FreshRows readFreshRows(const Dataset& learnt, const std::string& name, std::string_view bytes, TableOptions options,
                        bool wantsLabels, std::vector<std::string>& notes,
                        const std::function<Units()>& learntUnits = {});

}
