#pragma once

#include "gpu/core/places.h"

namespace evoscope {

/// Costs are integers, so that sums are exact in any order.
using Cost = i64;
inline constexpr Cost largestCost = Cost(1) << 38;

/// TSPLIB's distance functions, and the great circle between points on a sphere around the origin.
enum class Metric { Euclidean, Ceiling, Att, Manhattan, Maximum, Geo, Xray1, Xray2, GreatCircle, Matrix, Geom };

inline constexpr double tsplibEarthRadius = 6378.388;
inline constexpr double tsplibEarthRadiusMetres = 6378388;
inline constexpr double earthRadiusMillimetres = 6371.0088e6;

/// The same as measure() for Euclidean and Ceiling in the plane.
[[gnu::always_inline]] EVO_SHARED inline Cost planeDistance(Point a, Point b, bool roundsUp)
{
    const double length = sqrt(unfusedProduct(a.x - b.x, a.x - b.x) + unfusedProduct(a.y - b.y, a.y - b.y));
    const auto whole = Cost(length + (roundsUp ? 0 : 0.5));
    return whole + (roundsUp && double(whole) < length);
}

EVO_SHARED inline Cost measure(Metric metric, double dx, double dy, double dz)
{
    const double square = unfusedProduct(dx, dx) + unfusedProduct(dy, dy) + unfusedProduct(dz, dz);
    const auto rounded = [](double length) { return Cost(length + 0.5); }; // NOLINT(bugprone-incorrect-roundings)
    if (metric == Metric::Euclidean)
        return rounded(sqrt(square));
    if (metric == Metric::Ceiling)
        return Cost(ceil(sqrt(square)));

    dx = fabs(dx);
    dy = fabs(dy);
    dz = fabs(dz);
    const auto arc = [&] { return 2 * asin(lesser(sqrt(square) / 2, 1.0)); };
    const auto turn = [&] { return lesser(dx, fabs(dx - 360)); };
    switch (metric) {
    case Metric::Att:
        return Cost(ceil(sqrt(square / 10)));
    case Metric::Manhattan:
        return rounded(dx + dy + dz);
    case Metric::Maximum:
        return rounded(greater(dx, greater(dy, dz)));
    case Metric::Geo:
        return Cost(unfusedProduct(tsplibEarthRadius, arc()) + 1);
    case Metric::Geom:
        return Cost(unfusedProduct(tsplibEarthRadiusMetres, arc()) + 1);
    case Metric::Xray1:
        return rounded(unfusedProduct(100, greater(turn(), greater(dy, dz))));
    case Metric::Xray2:
        return rounded(unfusedProduct(100, greater(turn() / 1.25, greater(dy / 1.5, dz / 1.15))));
    default:
        return rounded(unfusedProduct(earthRadiusMillimetres, arc()));
    }
}

}
