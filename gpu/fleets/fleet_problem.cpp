#include "gpu/fleets/fleet_problem.h"

#include "gpu/core/random.h"

#include <algorithm>

namespace evoscope {

double LegRounding::operator()(double length) const
{
    const double steps = length * stepsPerUnit;
    switch (mode) {
    case Mode::Nearest:
        return std::floor(steps + 0.5) / stepsPerUnit;
    case Mode::Down:
        return std::floor(steps) / stepsPerUnit;
    case Mode::Up:
        return std::ceil(steps) / stepsPerUnit;
    default:
        return length;
    }
}

std::string FleetProblem::nameOfVehicle(int vehicle) const
{
    return vehicleNames.empty() ? "Vehicle " + std::to_string(vehicle + 1) : vehicleNames[vehicle];
}

std::string FleetProblem::nameOfMeasure(int measure) const
{
    return !measureNames.empty() ? measureNames[measure]
           : measures == 1       ? "Load"
                                 : "Load " + std::to_string(measure + 1);
}

int FleetProblem::stopCount() const
{
    return int(std::ranges::count(sites, false, &Site::isDepot));
}

double FleetProblem::distance(int from, int to) const
{
    if (!distances.empty())
        return rounding(distances[i64(from) * size() + to]);
    const double across = sites[from].place.x - sites[to].place.x;
    const double up = sites[from].place.y - sites[to].place.y;
    return rounding(std::sqrt(across * across + up * up));
}

double FleetProblem::travelTime(int from, int to) const
{
    return times.empty() ? distance(from, to) : rounding(times[i64(from) * size() + to]);
}

double FleetProblem::longestLeg() const
{
    if (distances.empty()) {
        const auto [left, right] = std::ranges::minmax(sites, {}, [](const Site& site) { return site.place.x; });
        const auto [low, high] = std::ranges::minmax(sites, {}, [](const Site& site) { return site.place.y; });
        return rounding(std::hypot(right.place.x - left.place.x, high.place.y - low.place.y));
    }
    double longest = 0;
    for (const double length : distances)
        longest = std::isfinite(length) ? std::max(longest, length) : longest;
    return rounding(longest);
}

bool FleetProblem::isTimed() const
{
    return std::ranges::any_of(sites, [](const Site& site) { return std::isfinite(site.window.closes); }) ||
           std::ranges::any_of(types, [](const VehicleType& type) {
               return std::isfinite(std::min(type.shift.closes, type.longestDuration));
           });
}

double FleetProblem::penalty() const
{
    const double leg = longestLeg();
    double trip = 0;
    for (const VehicleType& type : types)
        trip = std::max(trip, type.fixedCost + 2 * leg * type.distanceCost);
    double prize = 0;
    for (const Site& site : sites)
        prize = std::max(prize, site.prize.value_or(0));
    const double least = std::clamp(stopCount(), 2, 50) * (trip + prize);
    return least > 0 ? std::pow(10, std::ceil(std::log10(least))) : 1;
}

TimeWindow FleetProblem::shiftWithinDepots(const VehicleType& type) const
{
    return {std::max(type.shift.opens, sites[type.start].window.opens),
            std::min(type.shift.closes, sites[type.end.value_or(type.start)].window.closes)};
}

void FleetProblem::addVehicles(const VehicleType& type, int count)
{
    const auto index = std::ranges::find(types, type) - types.begin();
    if (index == std::ssize(types))
        types.push_back(type);
    vehicles.insert(vehicles.end(), count, int(index));
}

void FleetProblem::pin(int stop, int vehicle)
{
    sites[stop].vehicle = vehicle;
    if (std::ranges::count(vehicles, vehicles[vehicle]) > 1) {
        types.push_back(typeOf(vehicle));
        vehicles[vehicle] = int(types.size()) - 1;
    }
}

FleetProblem exampleFleet(int stops, u64 instance)
{
    constexpr int side = 100; // Minutes of driving.
    constexpr double morning = 8 * 60;
    Random random(instance, stops, 0, Purpose::Cities);
    const auto between = [&](int low, int high) { return low + random.below(100 * (high - low) + 1) / 100.0; };
    const auto spread = [&](int reach) { return between(-reach, 0) + between(0, reach); };

    std::vector<Point> towns(7);
    for (Point& town : towns)
        town = {between(12, side - 12), between(12, side * 3 / 4 - 12)};
    FleetProblem problem{.sites = {{.name = "1", .place = {side / 2.0, side * 3 / 8.0}, .isDepot = true}}};
    for (int stop = 0; stop < stops; ++stop) {
        const Point town = towns[random.below(int(towns.size()))];
        Site site{.name = std::to_string(stop + 2),
                  .place = random.below(5) < 2 ? Point{between(0, side), between(0, side * 3 / 4)}
                                               : Point{town.x + spread(12), town.y + spread(12)},
                  .demand = {10.0 * (1 + random.below(9))},
                  .service = 5.0 * (1 + random.below(3))};
        if (random.below(3) == 0) {
            const double opens = morning + 60 * random.below(5);
            site.window = {opens, opens + 180};
        }
        problem.sites.push_back(site);
    }
    problem.addVehicles({.capacity = {1200, INFINITY, INFINITY}, .end = 0, .shift = {morning, morning + 8 * 60}},
                        stops / 14 + 3);
    return problem;
}

}
