#pragma once

#include "gpu/core/stream.h"
#include "gpu/tuning/search_space.h"

namespace evoscope {

/// How many trials come from the space-filling start.
int startingTrials(int dimensions);

/// The next points to try, as a pure function of the arguments. Pass the same seed throughout a search.
///
/// Points fill the space, indexed by the number that are done or pending, until the start is over and half as many
/// trials have succeeded. After that they maximise q-EI. Integer coordinates are snapped, and no point that is done or
/// pending is repeated while others are left.
std::vector<UnitPoint> propose(const SearchSpace& space, const std::vector<Observation>& done,
                               const std::vector<UnitPoint>& pending, int count, u64 seed, Stream& stream);

}
