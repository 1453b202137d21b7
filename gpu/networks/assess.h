#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

/// A network's result on starts that no run has trained or been tested on.
Verdict assess(const Task& task, const Network& network, int episodes, u64 seed, Stream& stream);

}
