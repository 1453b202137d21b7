#pragma once

#include "app/families/family_io.h"
#include "gpu/networks/evaluator.h"

namespace evoscope {

/// The input's content is an outline, which may also have the `copies` of the environment, and the `lows` and `ranges`
/// of its actions. Input::lent holds a std::shared_ptr<VectorEnvironment>.
Task readLentEnvironment(const Input& input);

}
