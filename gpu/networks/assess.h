#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

struct Assessment : Verdict {
    std::vector<float> returns;
};

/// A network's result on starts that no run has trained or been tested on.
Assessment assess(const Task& task, const Network& network, int episodes, u64 seed, Stream& stream);

}
