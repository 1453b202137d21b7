#pragma once

#include "app/families/family_io.h"
#include "gpu/functions/function.h"

namespace evoscope {

/// What Input::lent holds for formats::lentFunction. It fills in a row of `values` for each of `count` rows of
/// `points`, or returns false if the run is to rest at once. A row has the value or the objectives, then the
/// descriptors, and then the constraints' excesses.
using LentFunction = std::function<bool(i64 count, Span<double> points, Span<double> values)>;

/// The input's content is JSON, with `variables` as parseVariables() reads them. For a recorded run they may be
/// empty, and with `unbounded` their ranges only frame the views.
Function readLentFunction(const Reading& reading);

}
