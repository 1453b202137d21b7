#pragma once

#include "app/families/family_io.h"
#include "gpu/functions/family.h"

namespace evoscope {

/// `feasible`, `variables`, and if there are any `constraints`, with the excess of each.
Json pointKeys(const Function& function, const std::vector<double>& x, FunctionValue value,
               const std::vector<double>& excesses);

std::string writePointJson(const ExportSource& source);

/// A line of headings, and one of numbers.
std::string writePointCsv(const ExportSource& source);

/// The setting warm_start holds a point as its variables' values, with commas between.
bool isPointText(std::string_view text);
std::string pointText(const std::vector<double>& x);

/// Declares and applies `warm_start`.
void startWarm(Function& function, Declarations& declare);

/// The function's variables, by their names, from either of those or from a run's champion.
std::vector<double> readPoint(const Path& path, const Function& function);

}
