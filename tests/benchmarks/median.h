#pragma once

#include <algorithm>
#include <vector>

namespace evoscope {

inline double plainMedianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}
