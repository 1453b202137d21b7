#pragma once

#include "gpu/core/places.h"

namespace evoscope {

/// In enough detail for a map of that many degrees. Empty unless Debian's gmt-gshhg-low is installed.
const std::vector<std::vector<Point>>& coastlines(double degrees);

}
