#include "gpu/fleets/audit.h"

#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <span>

namespace evoscope {
namespace {

/// Sums of decimal fractions are not exact.
bool exceeds(double value, double limit)
{
    return value > limit + 1e-9 * std::abs(limit) + 1e-12;
}

double withoutNoise(double sum)
{
    return parseReal(fmt::format("{:.13g}", sum)).value_or(sum);
}

RouteSchedule driveFrom(double departure, const FleetProblem& problem, const VehicleType& type,
                        const std::vector<int>& stops)
{
    RouteSchedule schedule{.departs = departure, .ends = departure};
    int at = type.start;
    const auto driveTo = [&](int site) {
        schedule.distance += problem.distance(at, site);
        schedule.driving += problem.travelTime(at, site);
        schedule.ends += problem.travelTime(at, site);
        at = site;
    };
    for (const int stop : stops) {
        const Site& site = problem.sites[stop];
        driveTo(stop);
        const double begins = std::max(schedule.ends, site.window.opens);
        schedule.visits.push_back({stop, schedule.ends, begins, begins + site.service, schedule.distance});
        schedule.ends = begins + site.service;
        for (int measure = 0; measure < mostMeasures; ++measure)
            schedule.load[measure] += site.demand[measure];
    }
    if (type.end)
        driveTo(*type.end);
    schedule.cost = std::isinf(schedule.distance) ? INFINITY : type.fixedCost + type.distanceCost * schedule.distance;
    return schedule;
}

RouteSchedule scheduleOf(const FleetProblem& problem, const VehicleType& type, const std::vector<int>& stops)
{
    // A later start uses up the waiting before it delays anything.
    const RouteSchedule earliest = driveFrom(type.shift.opens, problem, type, stops);
    double waited = 0;
    double slack = INFINITY;
    for (const StopVisit& visit : earliest.visits) {
        waited += visit.begins - visit.arrives;
        slack = std::min(slack, waited + std::max(problem.sites[visit.site].window.closes - visit.begins, 0.0));
    }
    const double wanted = std::max(waited, type.shift == TimeWindow() ? problem.usualStart : 0);
    // That may bring a stop to the very end of its window, so on real roads it keeps half an hour in hand if it can.
    if (problem.hasClock() && !stops.empty()) {
        const double firstWait = earliest.visits.front().begins - earliest.visits.front().arrives;
        const double cautious = std::max(firstWait, std::min(wanted, slack - 30));
        if (RouteSchedule safer = driveFrom(type.shift.opens + cautious, problem, type, stops);
            safer.ends - safer.departs <= type.longestDuration)
            return safer;
    }
    const double delay = std::min(wanted, slack);
    return delay > 0 ? driveFrom(type.shift.opens + delay, problem, type, stops) : earliest;
}

struct RouteFault {
    UnservedStop::Reason kind;
    std::string text;
};

std::vector<RouteFault> faultsOf(const RouteSchedule& route, const FleetProblem& problem, const VehicleType& type)
{
    using enum UnservedStop::Reason;
    std::vector<RouteFault> faults;
    const auto limit = [&](UnservedStop::Reason kind, double value, double most, const char* text, auto... more) {
        if (exceeds(value, most))
            faults.push_back({kind, fmt::format(fmt::runtime(text), withoutNoise(value), most, more...)});
    };
    for (int measure = 0; measure < problem.measures; ++measure)
        limit(TooHeavy, route.load[measure], type.capacity[measure], "carries {0}{2}, and its capacity is {1}",
              problem.measures > 1 ? fmt::format(" in measure {}", measure + 1) : "");
    if (std::isinf(route.distance + route.driving)) {
        faults.push_back({OutOfReach, "takes a leg that has no road"});
        return faults;
    }
    for (const StopVisit& visit : route.visits)
        limit(WindowMissed, visit.begins, problem.sites[visit.site].window.closes,
              "reaches stop {2} at {0}, and its window closes at {1}", problem.nameOf(visit.site));
    limit(OutOfReach, route.ends, type.shift.closes, "ends at {}, and its shift ends at {}");
    limit(OutOfReach, route.ends - route.departs, type.longestDuration, "lasts {}, and its longest duration is {}");
    limit(OutOfReach, route.distance, type.longestDistance, "covers {}, and its longest distance is {}");
    return faults;
}

}

const char* UnservedStop::why() const
{
    if (isPinned && reason == Reason::TooFewVehicles)
        return "the vehicle that it is pinned to has no room or time for it";
    return std::array{"too heavy for any vehicle", "no vehicle can get there and back within its limits",
                      "its window cannot be reached", "too few vehicles", "not worth its prize"}[int(reason)];
}

int PlanAudit::missingCount() const
{
    return int(std::ranges::count(unserved, true, &UnservedStop::isRequired));
}

double PlanAudit::score(const FleetProblem& problem) const
{
    const auto avoidable = std::ranges::count(unserved, UnservedStop::Reason::TooFewVehicles, &UnservedStop::reason);
    return avoidable == 0 ? cost : withoutNoise(cost + double(avoidable) * problem.penalty());
}

std::optional<UnservedStop::Reason> obstacleTo(const FleetProblem& problem, int stop)
{
    auto obstacle = UnservedStop::Reason::TooHeavy;
    const std::optional<int> pinned = problem.sites[stop].vehicle;
    for (const VehicleType& type : pinned ? std::span(&problem.typeOf(*pinned), 1) : std::span(problem.types)) {
        const std::vector<RouteFault> faults = faultsOf(scheduleOf(problem, type, {stop}), problem, type);
        if (faults.empty())
            return std::nullopt;
        obstacle = std::max(obstacle, faults.front().kind);
    }
    return obstacle;
}

PlanAudit auditPlan(const FleetProblem& problem, const FleetPlan& plan)
{
    PlanAudit audit;
    std::vector<int> visits(problem.size());
    std::vector<int> uses(problem.vehicles.size());
    long double cost = 0;
    for (const FleetRoute& route : plan) {
        const VehicleType& type = problem.typeOf(route.vehicle);
        RouteSchedule& schedule = audit.routes.emplace_back(scheduleOf(problem, type, route.stops));
        schedule.vehicle = route.vehicle;
        for (const RouteFault& fault : faultsOf(schedule, problem, type))
            audit.faults.push_back(fmt::format("Route {} {}.", route.vehicle + 1, fault.text));
        if (++uses[route.vehicle] == 2)
            audit.faults.push_back(fmt::format("Vehicle {} has more than one route.", route.vehicle + 1));
        for (const int stop : route.stops) {
            if (const std::optional<int> pinned = problem.sites[stop].vehicle; pinned && pinned != route.vehicle)
                audit.faults.push_back(
                    fmt::format("Stop {} is pinned to vehicle {}.", problem.nameOf(stop), *pinned + 1));
            if (++visits[stop] == 2)
                audit.faults.push_back(fmt::format("Stop {} is visited more than once.", problem.nameOf(stop)));
        }
        cost += schedule.cost;
        audit.distance += schedule.distance;
    }
    for (int stop = 0; stop < problem.size(); ++stop) {
        const Site& site = problem.sites[stop];
        if (site.isDepot || visits[stop] > 0)
            continue;
        const auto usual = site.prize ? UnservedStop::Reason::NotWorthIt : UnservedStop::Reason::TooFewVehicles;
        audit.unserved.push_back(
            {stop, obstacleTo(problem, stop).value_or(usual), !site.prize, site.vehicle.has_value()});
        cost += site.prize.value_or(0);
    }
    audit.cost = withoutNoise(double(cost));
    audit.distance = withoutNoise(audit.distance);
    return audit;
}

}
