#pragma once

#include "gpu/core/progress.h"

#include <span>
#include <string>

namespace evoscope {

/// The headings of a history in run files and in CSV, for an algorithm with these columns of its own.
std::vector<std::string> historyHeadings(const std::vector<NamedColumn>& own);

/// Several runs in one file have their name in a last column, `run`.
std::string historyHeader(const std::vector<NamedColumn>& own, bool hasName);
std::string historyLines(std::span<const Statistics> rows, const std::string& name = {});

}
