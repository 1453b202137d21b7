#pragma once

#include "gpu/core/backends.h"
#include "gpu/core/stream.h"

#include <string>
#include <vector>

namespace evoscope {

struct Check {
    std::string name;
    bool passed = false;
};

/// Compares the device's basic operations on `size` elements with the host's answers. Some pairs of GPU and toolkit
/// are known to get them wrong without any error.
EVO_ON_EACH_BACKEND(std::vector<Check> selfCheck(Stream& stream, int size))
}
