#include "gpu/fleets/fleet_model.h"

#include "gpu/core/activity.h"
#include "gpu/core/errors.h"
#include "gpu/fleets/audit.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>
#include <span>

namespace evoscope {
namespace {

/// A larger matrix takes longer to fill and to read than its legs take to compute.
constexpr int mostTabulatedNodes = 2'000;
constexpr double largestPenalty = 0x1p46;

/// The largest power of ten by which `value` may be multiplied and stay within `limit`.
double scaleFor(double value, double limit)
{
    return value > 1e-200 ? std::pow(10, std::floor(std::log10(limit / value))) : 1;
}

// What must fit is rounded up and its limit down, so a plan that the search accepts is feasible in exact numbers. The
// margin keeps a whole number whole when scaling has blurred it.
constexpr double blur = 1e-4;

int roundedUp(double value, double most = beyondReach)
{
    return int(std::min(std::ceil(value - blur), most));
}

int roundedDown(double value, double most = beyondReach - 1)
{
    return int(std::min(std::floor(value + blur), most));
}

Load totalDemand(const FleetProblem& problem)
{
    Load total{};
    for (const Site& site : problem.sites)
        std::ranges::transform(total, site.demand, total.begin(), std::plus());
    return total;
}

/// How many of the search's units make one of the user's.
struct Scales {
    double distance = 1;
    double time = 1;
    double rate = 1;
    Load load{};

    explicit Scales(const FleetProblem& problem)
    {
        const auto isWhole = [&](const VehicleType& type) {
            return std::abs(std::remainder(type.distanceCost * rate, 1)) < 1e-9 * type.distanceCost * rate + 1e-300;
        };
        const double dearest = std::ranges::max(problem.types, {}, &VehicleType::distanceCost).distanceCost;
        rate = std::min(1.0, scaleFor(dearest, 1e6));
        while (!std::ranges::all_of(problem.types, isWhole) && dearest * rate < 1e3)
            rate *= 10;

        const double leg = problem.longestLeg();
        const double least = problem.rounding.mode == LegRounding::Mode::None ? 0 : problem.rounding.stepsPerUnit;
        const double most =
            std::min(scaleFor(leg, beyondReach - 2), scaleFor(problem.penalty() * rate, largestPenalty));
        if (most < (least > 0 ? least : std::min(scaleFor(leg, 1e3), 1.0)))
            throw InputError(fmt::format("Legs of up to {:g} at these costs and prizes are too large to plan exactly. "
                                         "Scale the numbers down{}.",
                                         leg, least > 0 ? ", or set rounding=none" : ""));
        time = problem.isTimed() ? std::max(least, scaleFor(horizonOf(problem, leg), beyondReach - 2)) : most;
        distance = problem.times.empty() ? time = std::min(most, time) : most;
        if (least > 0) // A rounded leg must be a whole number of units.
            distance = std::floor(distance / least) * least;
        time = problem.times.empty() ? distance : time;
        for (const Site& site : problem.sites) {
            if (problem.isTimed() && (site.window.opens + site.service) * time >= beyondReach)
                throw InputError(fmt::format("With rounded legs, times must stay below {:g}. Count them from the start "
                                             "of the day, or set rounding=none.",
                                             beyondReach / time));
        }

        const Load total = totalDemand(problem);
        for (int measure = 0; measure < mostMeasures; ++measure) {
            double largest = 0;
            for (const VehicleType& type : problem.types)
                largest = std::max(largest, std::min(type.capacity[measure], 2 * total[measure]));
            load[measure] = scaleFor(largest, 1e9);
        }
    }

    /// No route that keeps its shift ends later.
    static double horizonOf(const FleetProblem& problem, double leg)
    {
        if (!problem.times.empty()) {
            leg = 0;
            for (const double time : problem.times)
                leg = std::isfinite(time) ? std::max(leg, time) : leg;
        }
        double opens = 0;
        double work = leg;
        for (const Site& site : problem.sites) {
            opens = std::max(opens, site.window.opens);
            work += leg + site.service;
        }
        double horizon = 0;
        for (const VehicleType& type : problem.types)
            horizon = std::max(horizon, std::min(type.shift.closes, std::max(opens, type.shift.opens) +
                                                                        std::min(work, type.longestDuration)));
        return horizon;
    }
};

/// Halves the sites again and again along their wider extent, as a k-d tree does.
void sortByPlace(std::span<int> sites, const FleetProblem& problem)
{
    if (sites.size() < 2)
        return;
    const auto along = [&](double Point::* axis) {
        return [&problem, axis](int site) { return std::pair(problem.sites[site].place.*axis, site); };
    };
    const auto extent = [&](double Point::* axis) {
        const auto [low, high] = std::ranges::minmax(sites, {}, along(axis));
        return along(axis)(high).first - along(axis)(low).first;
    };
    const std::size_t half = sites.size() / 2;
    std::ranges::nth_element(sites, sites.begin() + long(half), {},
                             along(extent(&Point::x) > extent(&Point::y) ? &Point::x : &Point::y));
    sortByPlace(sites.first(half), problem);
    sortByPlace(sites.subspan(half), problem);
}

std::vector<int> tabulate(const FleetModel<Host>& model, const auto& legBetween)
{
    std::vector<int> table(i64(model.nodes) * model.nodes);
    for (int from = 0; from < model.nowhere(); ++from) {
        throwIfCancelled();
        for (int to = 0; to < model.nowhere(); ++to)
            table[i64(from) * model.nodes + to] = legBetween(from, to);
    }
    return table;
}

void describeLegs(FleetModel<Host>& model, const FleetProblem& problem, const Scales& scales)
{
    for (const int site : model.sites)
        model.points.push_back(problem.sites[site].place);
    model.points.emplace_back();
    const LegRounding::Mode mode = problem.rounding.mode;
    model.stepsPerUnit = mode == LegRounding::Mode::None ? scales.distance : problem.rounding.stepsPerUnit;
    model.step = int(std::min<double>(scales.distance / model.stepsPerUnit, beyondReach));
    model.bias = std::array{1 - blur, 0.5, 0.0, 1 - 1e-10}[int(mode)];

    if (!problem.times.empty() && model.isTimed)
        model.times = tabulate(model, [&](int from, int to) {
            return roundedUp(problem.travelTime(model.sites[from], model.sites[to]) * scales.time);
        });
    if (!problem.distances.empty()) {
        model.distances = tabulate(model, [&](int from, int to) {
            const double there = problem.distance(model.sites[from], model.sites[to]);
            model.isSymmetric = model.isSymmetric && there == problem.distance(model.sites[to], model.sites[from]);
            model.hasGaps |= std::isinf(there);
            return roundedUp(there * scales.distance);
        });
    } else if (model.nodes <= mostTabulatedNodes) {
        model.distances = tabulate(model, [plane = view(model)](int from, int to) { return plane.distance(from, to); });
    }
}

void describeTypes(FleetModel<Host>& model, const FleetProblem& problem, const Scales& scales)
{
    const Load total = totalDemand(problem);
    const auto nodeOf = [&](int depot) {
        return u16(std::find(model.sites.begin() + problem.stopCount(), model.sites.end(), depot) -
                   model.sites.begin());
    };
    for (const VehicleType& type : problem.types) {
        TypeFacts facts{
            .rate = int(std::lround(type.distanceCost * scales.rate)),
            .fixedCost = std::llround(type.fixedCost * model.costsPerUnit),
            .longestDistance = i64(std::min(type.longestDistance * scales.distance + blur, 1e18)),
            .opens = {roundedUp(type.shift.opens * scales.time), -roundedDown(type.shift.closes * scales.time)},
            .longestDuration = roundedDown(type.longestDuration * scales.time),
            .depots = {nodeOf(type.start), type.end ? nodeOf(*type.end) : u16(model.nowhere())}};
        for (int measure = 0; measure < mostMeasures; ++measure)
            facts.capacity[measure] =
                roundedDown(std::min(type.capacity[measure], 2 * total[measure]) * scales.load[measure], 1e9);
        model.types.push_back(facts);
        model.limitsDuration |= std::isfinite(type.longestDuration);
        model.limitsDistance |= std::isfinite(type.longestDistance);
    }
    for (const int type : problem.vehicles)
        ++model.types[type].count;
}

void describeStops(FleetModel<Host>& model, const FleetProblem& problem, const Scales& scales)
{
    const FleetModel<View> legs = view(model);
    const double penalty = problem.penalty();
    for (int stop = 0, count = problem.stopCount(); stop < count; ++stop) {
        const Site& site = problem.sites[model.sites[stop]];
        const int service = roundedUp(site.service * scales.time);
        StopFacts facts{.service = service,
                        .opens = {roundedUp(site.window.opens * scales.time),
                                  -roundedDown(site.window.closes * scales.time) - service},
                        .prize = std::llround(site.prize.value_or(penalty) * model.costsPerUnit),
                        .tripCost = std::numeric_limits<i64>::max(),
                        .remoteness = beyondReach,
                        .pinnedType = u16(site.vehicle ? problem.vehicles[*site.vehicle] + 1 : 0),
                        .isRequired = !site.prize,
                        .isHopeless = !site.prize && obstacleTo(problem, model.sites[stop])};
        for (int measure = 0; measure < mostMeasures; ++measure) {
            facts.demand[measure] = roundedUp(site.demand[measure] * scales.load[measure], 1e9 + 1);
            int largest = 1;
            for (const TypeFacts& type : model.types)
                largest = std::max(largest, type.capacity[measure]);
            facts.bulk = std::max(facts.bulk, u16(65535.0 * std::min(facts.demand[measure], largest) / largest));
        }
        for (const TypeFacts& type : model.types) {
            const int out = legs.distance(type.depots[0], stop);
            facts.remoteness = std::min(facts.remoteness, out);
            facts.tripCost =
                std::min(facts.tripCost, type.fixedCost + i64(type.rate) * (out + legs.distance(stop, type.depots[1])));
        }
        model.stops.push_back(facts);
    }
}

}

void requireSearchable(const FleetProblem& problem)
{
    static_cast<void>(Scales(problem));
}

int routeRoom(const FleetProblem& problem)
{
    // Where only loads limit them, two routes that are both half empty are rarely worth keeping apart.
    const Load total = totalDemand(problem);
    double filled = 0;
    for (int measure = 0; measure < mostMeasures; ++measure) {
        double smallest = INFINITY;
        for (const VehicleType& type : problem.types)
            smallest = std::min(smallest, type.capacity[measure]);
        filled += total[measure] > 0 ? total[measure] / smallest : 0;
    }
    const bool hasOtherLimits =
        problem.isTimed() || !problem.distances.empty() ||
        std::ranges::any_of(problem.types, [](const VehicleType& type) { return std::isfinite(type.longestDistance); });
    const double wanted = hasOtherLimits ? INFINITY : 2 * filled + 64.0 * double(problem.types.size());
    return int(std::min<double>({wanted, double(problem.vehicles.size()), double(problem.stopCount())}));
}

FleetModel<Host> makeFleetModel(const FleetProblem& problem, int threads)
{
    const Scales scales(problem);
    FleetModel<Host> model{.nodes = problem.size() + 1,
                           .routes = std::max(routeRoom(problem), int(problem.warmStart.size())),
                           .costsPerUnit = scales.distance * scales.rate,
                           .isTimed = problem.isTimed(),
                           .sites = std::vector<int>(problem.size())};
    std::iota(model.sites.begin(), model.sites.end(), 0);
    std::ranges::stable_partition(model.sites, [&](int site) { return !problem.sites[site].isDepot; });
    if (!problem.arePlacesEstimated) // Estimates may differ between computers, and checkpoints depend on this order.
        sortByPlace(std::span(model.sites).first(problem.stopCount()), problem);

    describeLegs(model, problem, scales);
    describeTypes(model, problem, scales);
    describeStops(model, problem, scales);
    listNearestStops(model, threads);
    return model;
}

}
