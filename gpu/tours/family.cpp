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

SnapshotDetails loadTourSnapshot(const Archive& archive, const Problem& problem)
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
    return details;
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

const Family& tourFamily()
{
    static const Family family{.name = "tours",
                               .algorithmsOn = tourAlgorithms,
                               .loadDetails = loadTourSnapshot,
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
