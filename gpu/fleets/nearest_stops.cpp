#include "gpu/core/activity.h"
#include "gpu/fleets/fleet_model.h"

#include <Eigen/Core>
#include <algorithm>
#include <nanoflann.hpp>
#include <numeric>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace evoscope {
namespace {

constexpr int mostNearestStops = 64;

/// The leg, and some of the waiting or lateness that going straight from one to the other must bring (Vidal, 2013).
i64 separation(const FleetModel<View>& model, int from, int to)
{
    const int distance = model.distance(from, to);
    if (!model.isTimed)
        return distance;
    const StopFacts& first = model.stops[from];
    const StopFacts& second = model.stops[to];
    const i64 travel = model.travelTime(from, 1, to, distance);
    const i64 waiting = std::max<i64>(i64(second.opens[0]) + first.opens[1] - travel, 0);
    const i64 lateness = std::max<i64>(first.opens[0] + first.service + travel + second.service + second.opens[1], 0);
    return travel + waiting / 5 + lateness;
}

/// The mean cost of a leg in a good plan lies between that of going to a near neighbour and that of the trips out.
void guessAtRoutes(FleetModel<Host>& model)
{
    const FleetModel<View> legs = view(model);
    double near = 0;
    double trips = 0;
    double loads = 0;
    for (int stop = 0; stop < legs.stopCount(); ++stop) {
        const StopFacts& facts = model.stops[stop];
        const int neighbour = model.neighbours[i64(stop) * model.breadth + std::min(model.breadth - 1, 3)];
        const int shortest =
            std::min({facts.remoteness, legs.distance(stop, neighbour), legs.distance(neighbour, stop)});
        near += shortest % beyondReach; // A leg without a road counts as nothing.
        trips += 2.0 * (facts.remoteness % beyondReach) * facts.bulk / 65535;
        loads += facts.bulk / 65535.0;
    }
    double rate = 0;
    double vehicles = 0;
    for (const TypeFacts& type : model.types) {
        rate += double(type.rate) * type.count;
        vehicles += type.count;
    }
    model.typicalLeg = std::sqrt(near * (near + trips)) / legs.stopCount() * rate / vehicles;
    model.stopsPerRoute = int(legs.stopCount() / std::max(loads, 1.0));
}

}

void listNearestStops(FleetModel<Host>& model, int threads)
{
    const int stops = int(model.stops.size());
    model.breadth = std::min(mostNearestStops, stops);
    model.neighbours.resize(i64(stops) * model.breadth);
    const FleetModel<View> lists = view(model);

    Eigen::MatrixX2d places(stops, 2);
    for (int stop = 0; stop < stops; ++stop)
        places.row(stop) << model.points[stop].x, model.points[stop].y;
    const nanoflann::KDTreeEigenMatrixAdaptor<Eigen::MatrixX2d> tree(2, std::cref(places));

    const auto listNeighboursOf = [&](int stop) {
        std::vector<Eigen::Index> candidates(
            model.distances.empty() ? std::min(stops, (model.isTimed ? 4 : 1) * model.breadth) : stops);
        std::iota(candidates.begin(), candidates.end(), 0);
        if (std::ssize(candidates) < stops) {
            std::vector<double> squares(candidates.size());
            tree.query(std::array{places(stop, 0), places(stop, 1)}.data(), candidates.size(), candidates.data(),
                       squares.data());
        }
        // Equal separations are ordered differently for each stop, or a few stops would be everyone's neighbours.
        std::vector<std::pair<i64, u16>> ranked{{-1, 0}};
        for (const Eigen::Index index : candidates) {
            if (const int other = int(index); other != stop)
                ranked.emplace_back(std::min(separation(lists, stop, other), separation(lists, other, stop)),
                                    u16(other - stop));
        }
        std::ranges::nth_element(ranked, ranked.begin() + model.breadth);
        std::sort(ranked.begin(), ranked.begin() + model.breadth);
        for (int rank = 0; rank < model.breadth; ++rank)
            lists.neighbours[i64(stop) * model.breadth + rank] = u16(stop + ranked[rank].second);
    };

    constexpr int stopsAtOnce = 1024;
    tbb::task_arena arena(threads);
    for (int first = 0; first < stops; first += stopsAtOnce) {
        throwIfCancelled();
        arena.execute([&] { tbb::parallel_for(first, std::min(first + stopsAtOnce, stops), listNeighboursOf); });
    }
    guessAtRoutes(model);
}

}
