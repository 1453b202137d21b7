#include "gpu/tours/family.h"

#include <numeric>

#include "gpu/core/backends.h"
#include "gpu/core/family.h"
#include "gpu/tours/lower_bound.h"

namespace evoscope {

EVO_ON_EACH_BACKEND(Algorithm eaxAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm gaAlgorithm())

namespace {

std::vector<Algorithm> tourAlgorithms(const DeviceInfo& device)
{
    return {EVO_FOR_DEVICE(device, eaxAlgorithm)(), EVO_FOR_DEVICE(device, gaAlgorithm)()};
}

SnapshotDetails loadTourSnapshot(const Archive& archive, const Problem& problem, std::vector<Member>& members)
{
    auto details = loadedOrDefault<TourSnapshot>(archive, snapshotPrefix);
    const int cities = problem.as<TourProblem>().size();
    const auto isEdge = [&](const DisputedEdge& edge) {
        return std::min(edge.from, edge.to) >= 0 && std::max(edge.from, edge.to) < cities;
    };
    requireSound(isPermutation(view(details.route), cities), "a snapshot's route");
    requireSound(std::ranges::all_of(details.disputedEdges, isEdge), "a snapshot's edges");
    requireSound(isSound(details.otherRoutes), "a snapshot's other routes");
    for (i64 other = 0; other < i64(details.otherRoutes.ends.size()); ++other)
        requireSound(isPermutation(rowOf(view(details.otherRoutes), other), cities), "a snapshot's other routes");
    if (members.empty()) {
        for (i64 other = 0; other < std::ssize(details.otherRoutes.ends); ++other)
            members.push_back({problem.as<TourProblem>().length(rowOf(details.otherRoutes, other))});
    }
    requireSound(members.size() == details.otherRoutes.ends.size(), "a snapshot's members");
    return details;
}

SnapshotDetails detailsOfTour(const Snapshot& snapshot, int member)
{
    return TourSnapshot{rowOf(snapshot.as<TourSnapshot>().otherRoutes, member)};
}

Traits traitsOfTour(const Snapshot& snapshot, int member)
{
    const Span<int> route = rowOf(view(snapshot.as<TourSnapshot>().otherRoutes), member);
    Traits traits;
    for (int from = route[route.size - 1]; const int to : route) {
        traits.add(u64(std::min(from, to)) << 32 | u32(std::max(from, to)), 1);
        from = to;
    }
    return traits;
}

/// Between any start and end.
double lengthInFileOrder(const TourProblem& tour)
{
    std::vector<int> route(tour.size());
    std::iota(route.begin(), route.end(), 0);
    if (tour.isOpen)
        std::ranges::stable_sort(route, {}, [&](int city) { return int(city == tour.end) - int(city == tour.start); });
    return tour.length(route);
}

DataGrid routeGrid(const GridSource& source)
{
    const std::vector<int>& route = source.snapshot.as<TourSnapshot>().route;
    return {{"Order", "Stop", "To the next"},
            i64(route.size()),
            [route, tour = source.problem.share<TourProblem>()](i64 index) {
                const double leg =
                    index < tour->legCount() ? tour->legLength(route[index], route[(index + 1) % route.size()]) : NAN;
                return DataGrid::Row{double(index + 1), tour->nameOf(route[index]), leg};
            }};
}

}

std::vector<int> differingLegs(const TourProblem& problem, Span<int> route, Span<int> other)
{
    std::vector<int> next(other.size, -1);
    for (int leg = 0; leg < problem.legCount(); ++leg)
        next[other[leg]] = other[(leg + 1) % other.size];
    std::vector<int> legs;
    for (int leg = 0; leg < problem.legCount(); ++leg) {
        const int to = route[(leg + 1) % route.size];
        if (next[route[leg]] != to && next[to] != route[leg])
            legs.push_back(leg);
    }
    return legs;
}

Itinerary itineraryOf(const TourProblem& problem, const std::vector<int>& route)
{
    const Travel* const travel = problem.travel.get();
    Itinerary itinerary{.trips = {{.name = "Route", .stops = problem.size()}},
                        .hasTimes = travel && travel->hasTimes,
                        .hasClock = travel && travel->hasTimes,
                        .unit = travel ? travel->unit : problem.unit,
                        .places = problem.places,
                        .isGeographic = problem.isGeographic,
                        .records = problem.records,
                        .columns = problem.columns,
                        .rowColumn = problem.rowColumn,
                        .travel = problem.travel};
    for (int city = 0; city < problem.size(); ++city)
        itinerary.names.push_back(problem.nameOf(city));
    std::vector<Call>& calls = itinerary.trips.front().calls;
    calls.push_back({.stop = route.front(), .leaves = problem.departs});
    for (int index = 1; index <= problem.legCount(); ++index) {
        const int from = calls.back().stop;
        const int to = route[index % route.size()];
        const Leg leg = travel ? travel->leg(from, to) : Leg{problem.legLength(from, to)};
        const double time = calls.back().leaves + leg.minutes;
        calls.push_back({to, calls.back().length + leg.length, calls.back().minutes + leg.minutes, time, time, time});
    }
    calls.front().arrives = calls.front().begins = problem.departs;
    return itinerary;
}

const Family& tourFamily()
{
    static const Family family{.name = "tours",
                               .algorithmsOn = tourAlgorithms,
                               .loadDetails = loadTourSnapshot,
                               .detailsOfMember = detailsOfTour,
                               .traitsOf = traitsOfTour,
                               .grids = {{.view = "tour", .make = routeGrid, .isChampion = true},
                                         {.view = "stops", .make = itineraryGridOf, .followsSelection = true}},
                               .backEndsAgree = true,
                               .hasEarlyChampion = true,
                               .itineraryOf = [](const Problem& problem, const Snapshot& snapshot) {
                                   return itineraryOf(problem.as<TourProblem>(), snapshot.as<TourSnapshot>().route);
                               }};
    return family;
}

Problem problemOf(std::string name, TourProblem tour)
{
    const auto shared = std::make_shared<const TourProblem>(std::move(tour));
    const std::string& unit = shared->unit;
    Problem problem{std::move(name),
                    &tourFamily(),
                    shared,
                    {.maximizes = shared->maximize,
                     .title = unit.empty() ? "Length" : (shared->isGeographic ? "Straight-line " : "Length, ") + unit,
                     .unit = unit,
                     .goal = shared->optimum,
                     .goalTitle = "Optimum"}};
    if (shared->travel)
        problem.objective.title = shared->travel->costTitle();
    if (!shared->records.empty() && !shared->maximize)
        problem.objective.asGiven = lengthInFileOrder(*shared);
    if (hasLowerBound(*shared))
        problem.lowerBound = [shared](const auto& stop, const auto& onImproved) {
            return lowerBound(*shared, stop, onImproved);
        };
    return problem;
}

}
