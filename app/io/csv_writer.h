#pragma once

#include "gpu/core/data_grid.h"
#include "gpu/core/text.h"

namespace evoscope {

/// Quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csvCell(std::string_view text);

/// Empty for a number that is not finite.
std::string csvCell(double number);

std::string csvLine(const std::vector<std::string>& cells);

/// With the mark without which Excel would misread every letter beyond ASCII.
std::string markedAsUtf8(const std::string& csv);

std::string gridCsv(const DataGrid& grid);

}
