#include "gpu/tours/tour_problem.h"

#include "gpu/core/random.h"

#include <algorithm>
#include <functional>
#include <numbers>

namespace evoscope {
namespace {

/// The power of ten that makes whole costs of lengths up to `longest`, and leaves room for `multiple` times that.
double costsPerUnitFor(double longest, double multiple = 1)
{
    return longest > 1e-290 ? std::pow(10, std::floor(std::log10(double(largestCost) / multiple / longest))) : 1;
}

}

Rounding::Rounding(int cities, const std::vector<double>& costs)
{
    double lowest = 0;
    double highest = 0;
    double multiple = 1;
    bool isWhole = true;
    for (const double cost : costs) {
        if (std::isinf(cost)) {
            multiple = 2 * cities + 2; // For the cost of a forbidden leg.
            continue;
        }
        lowest = std::min(lowest, cost);
        highest = std::max(highest, cost);
        isWhole &= cost == std::trunc(cost);
    }
    if (isWhole && highest - lowest < double(largestCost) / multiple)
        return;
    costsPerUnit = costsPerUnitFor(highest - lowest, multiple);
    isLossy =
        std::ranges::any_of(costs, [&](double cost) { return std::round(cost * costsPerUnit) / costsPerUnit != cost; });
}

double TourProblem::legLength(int from, int to) const
{
    if (isForbidden(from, to))
        return maximize ? -INFINITY : INFINITY;
    return exactLengths.empty() ? double(distance(view(distances), from, to)) / costsPerUnit
                                : exactLengths[i64(from) * size() + to];
}

double TourProblem::length(const std::vector<int>& route) const
{
    return runningLengths(route).back();
}

std::vector<double> TourProblem::runningLengths(const std::vector<int>& route) const
{
    const Distances<View> between = view(distances);
    std::vector<double> lengths(legCount() + 1);
    Cost whole = 0; // Whole costs add up without error, so they are used wherever they can be.
    long double rest = 0;
    for (int leg = 0; leg < legCount(); ++leg) {
        const int from = route[leg];
        const int to = route[(leg + 1) % size()];
        if (exactLengths.empty() && !isForbidden(from, to))
            whole += distance(between, from, to);
        else
            rest += legLength(from, to);
        lengths[leg + 1] = double(whole) / costsPerUnit + double(rest);
    }
    return lengths;
}

double TourProblem::costBound() const
{
    const auto spread = [](const auto& values, auto projection) {
        if (values.empty())
            return 0.0;
        const auto [low, high] = std::ranges::minmax(values, {}, projection);
        return double(std::invoke(projection, high)) - double(std::invoke(projection, low));
    };
    const double extent = spread(distances.points, &Point::x) + spread(distances.points, &Point::y) +
                          spread(distances.heights, std::identity());
    switch (distances.metric) {
    case Metric::Matrix:
        return spread(distances.matrix, std::identity()); // The diagonal is zero.
    case Metric::Geo:
        return std::numbers::pi * tsplibEarthRadius + 1;
    case Metric::Geom:
        return std::numbers::pi * tsplibEarthRadiusMetres + 1;
    case Metric::GreatCircle:
        return std::numbers::pi * earthRadiusMillimetres + 1;
    case Metric::Xray1:
    case Metric::Xray2:
        return 100 * extent + 1;
    default:
        return extent + 1;
    }
}

void TourProblem::setMatrix(int cities, std::vector<double> costs)
{
    for (i64 city = 0; city < cities; ++city)
        costs[city * cities + city] = 0;
    const Rounding rounding(cities, costs);
    costsPerUnit = rounding.costsPerUnit;
    Cost largest = 0;
    for (const double cost : costs)
        largest = std::isinf(cost) ? largest : std::max<Cost>(largest, std::llround(std::abs(cost) * costsPerUnit));
    forbiddenCost.reset();
    distances = {.cities = cities, .metric = Metric::Matrix};
    distances.matrix.reserve(costs.size());
    for (const double cost : costs) {
        if (std::isinf(cost))
            forbiddenCost = 2 * largest * cities + 1;
        distances.matrix.push_back(std::isinf(cost) ? *forbiddenCost : std::llround(cost * costsPerUnit));
    }
    exactLengths = rounding.isLossy ? std::move(costs) : std::vector<double>();
    arePlacesEstimated = places.empty();
    if (arePlacesEstimated)
        places = estimatePlaces(cities, forbiddenCost.has_value(), [&](int from, int to) {
            return isForbidden(from, to) ? INFINITY : double(distances.matrix[i64(from) * cities + to]);
        });
}

void TourProblem::setGroups(std::vector<int> ofCities)
{
    groups = std::move(ofCities);
    const int cities = size();
    const int count = std::ranges::max(groups) + 1;
    if (count < 2)
        return;
    std::vector<double> lengths(i64(cities) * cities);
    double longest = 1e-9;
    for (i64 leg = 0; leg < std::ssize(lengths); ++leg) {
        lengths[leg] = legLength(int(leg / cities), int(leg % cities));
        longest = std::isfinite(lengths[leg]) ? std::max(longest, std::abs(lengths[leg])) : longest;
    }

    // Joining two parts of a group replaces three legs. The changes that no route avoids are credited to all legs, so
    // that scores are lengths.
    const double change = (maximize ? -4 : 4) * longest;
    const bool returnsToStart = !isOpen && start;
    const bool splitsGroup = isOpen && start && end && groups[*start] == groups[*end];
    const double credit = change * (count - int((isOpen || start) && !splitsGroup)) / legCount();
    std::vector<double> costs = lengths;
    for (i64 leg = 0; leg < std::ssize(costs); ++leg) {
        const int from = int(leg / cities);
        const int to = int(leg % cities);
        const bool isReturn = returnsToStart && to == *start; // It must come from another group.
        costs[leg] += ((groups[from] != groups[to]) != isReturn ? change : 0) - credit;
    }
    isAsymmetric |= returnsToStart;
    setMatrix(cities, std::move(costs));
    exactLengths = std::move(lengths);
}

void TourProblem::setPlane(std::vector<Point> cities)
{
    places = std::move(cities);
    const auto [left, right] = std::ranges::minmax(places, {}, &Point::x);
    const auto [bottom, top] = std::ranges::minmax(places, {}, &Point::y);
    const Point centre{(left.x + right.x) / 2, (bottom.y + top.y) / 2};
    costsPerUnit = costsPerUnitFor(right.x - left.x + (top.y - bottom.y));
    distances = {.cities = int(places.size())};
    for (const Point& place : places)
        distances.points.push_back({(place.x - centre.x) * costsPerUnit, (place.y - centre.y) * costsPerUnit});
}

void TourProblem::addOnSphere(double latitude, double longitude)
{
    constexpr double degrees = 180 / std::numbers::pi;
    distances.points.push_back({std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude)});
    distances.heights.push_back(std::sin(latitude));
    ++distances.cities;
    places.push_back({longitude * degrees, latitude * degrees});
    isGeographic = true;
    unit = distances.metric == Metric::Geom ? "m" : "km";
    costsPerUnit = distances.metric == Metric::GreatCircle ? 1e6 : 1;
}

bool isPermutation(Span<int> order, int size)
{
    std::vector<bool> seen(size);
    for (const int city : order) {
        if (city < 0 || city >= size || seen[city])
            return false;
        seen[city] = true;
    }
    return order.size == size;
}

TourProblem randomCities(int count, u64 instance)
{
    constexpr int side = 1'000'000;
    TourProblem problem;
    for (int city = 0; city < count; ++city) {
        Random random(instance, count, city, Purpose::Cities);
        problem.places.push_back({double(random.below(side)), double(random.below(side))});
    }
    problem.distances = {.cities = count, .points = problem.places};
    return problem;
}

}
