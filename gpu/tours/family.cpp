#include "gpu/tours/family.h"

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

const Family& tourFamily()
{
    static const Family family{.name = "tours",
                               .algorithmsOn = tourAlgorithms,
                               .loadDetails = loadTourSnapshot,
                               .detailsOfMember = detailsOfTour,
                               .traitsOf = traitsOfTour,
                               .grids = {{.view = "tour", .make = routeGrid, .isChampion = true}},
                               .backEndsAgree = true,
                               .hasEarlyChampion = true};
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
    if (hasLowerBound(*shared))
        problem.lowerBound = [shared](const auto& stop, const auto& onImproved) {
            return lowerBound(*shared, stop, onImproved);
        };
    return problem;
}

}
