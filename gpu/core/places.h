#pragma once

#include "gpu/core/portable.h"

#include <functional>
#include <vector>

namespace evoscope {

struct alignas(16) Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

/// Positions whose distances resemble those of a matrix. `legLength` is infinite where there is no road, which only
/// `hasGaps` allows.
std::vector<Point> estimatePlaces(int count, bool hasGaps, const std::function<double(int, int)>& legLength);

}
