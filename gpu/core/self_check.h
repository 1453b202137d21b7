#pragma once

#include "gpu/core/stream.h"

#include <string>
#include <vector>

namespace evoscope {

struct Check {
    std::string name;
    bool passed = false;
};

inline namespace EVO_BACKEND {

/// Compares the device's basic operations on `size` elements with the host's answers. Some pairs of GPU and toolkit
/// are known to get them wrong without any error.
std::vector<Check> selfCheck(Stream& stream, int size);

}
}
