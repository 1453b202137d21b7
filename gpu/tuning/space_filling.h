#pragma once

#include "gpu/core/portable.h"
#include "gpu/tuning/search_space.h"

namespace evoscope {

/// A point of Halton's sequence, with digits permuted by the seed. Any stretch of it covers the cube evenly.
UnitPoint spaceFillingPoint(int dimensions, i64 index, u64 seed);

}
