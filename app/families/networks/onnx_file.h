#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

/// A model from a batch of raw `inputs`, and any `state`, to `outputs` and `next_state`.
std::string writeOnnx(const Task& task, const Network& network);

}
