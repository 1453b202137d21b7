#include "gpu/tuning/search_space.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <set>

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

Dimension parseDimension(const std::string& text, const std::string& option)
{
    const std::size_t equals = text.find('=');
    const std::vector<std::string> parts = split(equals == std::string::npos ? "" : text.substr(equals + 1), ':');
    const std::string scale = parts.size() == 3 ? parts[2] : "";
    if (equals == 0 || parts.size() != (scale == "log" || scale == "int" ? 3U : 2U) || !parseReal(parts[0]) ||
        !parseReal(parts[1]))
        throw InputError(option + " takes NAME=LOW:HIGH, perhaps with :log or :int, not " + inQuotes(text) + ".");
    return {std::string(trimmed(text.substr(0, equals))), *parseReal(parts[0]), *parseReal(parts[1]),
            scale == "log"   ? Dimension::Scale::Logarithmic
            : scale == "int" ? Dimension::Scale::Integer
                             : Dimension::Scale::Linear};
}

void requireSensible(const SearchSpace& space)
{
    std::set<std::string> names;
    for (const Dimension& range : space) {
        const auto require = [&](bool holds, const char* rule) {
            if (!holds)
                throw InputError(fmt::format("The range of {} {}.", inQuotes(range.name), rule));
        };
        require(range.low < range.high, "must run from a lower to a higher number");
        require(std::max(-range.low, range.high) <= (range.scale == Dimension::Scale::Integer ? 1e15 : 1e300),
                "is too wide");
        require(range.scale != Dimension::Scale::Logarithmic || range.low > 0, "is logarithmic, and must lie above 0");
        require(range.scale != Dimension::Scale::Integer ||
                    (range.low == std::trunc(range.low) && range.high == std::trunc(range.high)),
                "must begin and end on whole numbers");
        if (!names.insert(range.name).second)
            throw InputError(inQuotes(range.name) + " is varied twice.");
    }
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
