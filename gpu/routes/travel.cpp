#include "gpu/routes/travel.h"

#include <fmt/format.h>
#include <numbers>

namespace evoscope {

Location Location::of(Point degrees)
{
    return {int(std::lround(std::remainder(degrees.x, 360) * unitsPerDegree)),
            int(std::lround(degrees.y * unitsPerDegree))};
}

double metresBetween(Point from, Point to)
{
    constexpr double radians = std::numbers::pi / 180;
    constexpr double earthRadius = 6'371'008.8;
    const double north = std::sin((to.y - from.y) * radians / 2);
    const double east = std::sin((to.x - from.x) * radians / 2);
    const double haversine = north * north + std::cos(from.y * radians) * std::cos(to.y * radians) * east * east;
    return 2 * earthRadius * std::asin(std::sqrt(std::clamp(haversine, 0.0, 1.0)));
}

std::string Travel::costTitle() const
{
    if (minimisesTime || path)
        return minimisesTime ? "Minutes of travel" : "Road km";
    return unit.empty() ? "Length" : unit == "km" ? "Straight-line km" : "Length, " + unit;
}

std::string clockText(double minutes)
{
    if (!(std::abs(minutes) < 1e15))
        return {};
    const i64 whole = std::llround(minutes);
    return fmt::format("{:02}:{:02}", whole / 60, whole % 60);
}

}
