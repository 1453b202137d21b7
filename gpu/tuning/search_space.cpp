#include "gpu/tuning/search_space.h"

#include "gpu/core/portable.h"

namespace evoscope {

double Dimension::valueAt(double unit) const
{
    if (scale == Scale::Integer) {
        const double first = std::ceil(low);
        const double last = std::floor(high);
        return clip(first + std::floor(unit * (last - first + 1)), first, last);
    }
    if (unit <= 0 || unit >= 1)
        return unit <= 0 ? low : high;
    return clip(scale == Scale::Linear ? std::lerp(low, high, unit) : low * std::pow(high / low, unit), low, high);
}

double Dimension::unitOf(double value) const
{
    if (scale == Scale::Integer) {
        const double first = std::ceil(low);
        const double last = std::floor(high);
        return (clip(std::round(value), first, last) - first + 0.5) / (last - first + 1);
    }
    if (low == high)
        return 0.5;
    value = clip(value, low, high);
    return scale == Scale::Linear ? (value - low) / (high - low) : std::log(value / low) / std::log(high / low);
}

UnitPoint snapped(const SearchSpace& space, UnitPoint point)
{
    for (std::size_t axis = 0; axis < space.size(); ++axis) {
        if (space[axis].scale == Dimension::Scale::Integer)
            point[axis] = space[axis].unitOf(space[axis].valueAt(point[axis]));
    }
    return point;
}

}
