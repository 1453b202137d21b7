#pragma once

#include <string>
#include <vector>

namespace evoscope {

/// In the unit cube. A Point is a place on a tour.
using UnitPoint = std::vector<double>;

struct Dimension {
    enum class Scale { Linear, Logarithmic, Integer };

    std::string name;
    double low, high;
    Scale scale;

    /// Within [low, high]. An integer is whole, and each owns an equal stretch of the unit interval.
    double valueAt(double unit) const;

    /// Within [0, 1]. For an integer, the middle of its stretch.
    double unitOf(double value) const;
};

using SearchSpace = std::vector<Dimension>;

/// From NAME=LOW:HIGH[:log|:int]. Errors name `option`, which is where the user has written that.
Dimension parseDimension(const std::string& text, const std::string& option);

/// Throws an InputError unless each range can be searched, and has a name of its own.
void requireSensible(const SearchSpace& space);

struct Observation {
    UnitPoint point;
    double value;        ///< Lower is better. NaN is a failed trial, which the search steers away from.
    double variance = 0; ///< Of the value's noise, where repeats have measured it.
};

/// Moves each integer coordinate to the middle of its stretch.
UnitPoint snapped(const SearchSpace& space, UnitPoint point);

}
