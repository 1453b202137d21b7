#pragma once

#include "gpu/core/data_grid.h"

#include <set>

namespace evoscope {

struct OutputSheet {
    std::string name; ///< It is changed as far as Excel's rules demand.
    DataGrid grid;
    std::set<int> clockColumns; ///< Their numbers are minutes since midnight.
    std::string footnote;
};

/// The bytes of an .xlsx file. Text stays text, and never becomes a formula.
std::string writeWorkbook(const std::vector<OutputSheet>& sheets);

}
