#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

/// C99 that needs no other header, no library and no heap. Its symbols start with what `name` has of an identifier.
std::string writeCHeader(const std::string& name, const Task& task, const Network& network);

}
