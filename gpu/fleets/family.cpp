#include "gpu/fleets/family.h"

#include "gpu/core/backends.h"
#include "gpu/core/family.h"
#include "gpu/fleets/fleet_model.h"
#include "gpu/fleets/plan_tables.h"

namespace evoscope {

EVO_ON_EACH_BACKEND(Algorithm sisrAlgorithm())

namespace {

std::vector<Algorithm> fleetAlgorithms(const DeviceInfo& device)
{
    return {EVO_FOR_DEVICE(device, sisrAlgorithm)()};
}

void requireSoundPlan(std::span<const int> packed, const FleetProblem& fleet)
{
    bool isSound =
        std::ssize(packed) <= 2 * i64(fleet.size()) && (packed.empty() || (packed.front() < 0 && packed.back() >= 0));
    for (int last = 0; const int item : packed) {
        isSound &= item < 0 ? last >= 0 && ~item < std::ssize(fleet.vehicles)
                            : item < fleet.size() && !fleet.sites[item].isDepot;
        last = item;
    }
    requireSound(isSound, "a snapshot's plans");
}

SnapshotDetails loadFleetSnapshot(const Archive& archive, const Problem& problem, std::vector<Member>& members)
{
    auto details = loadedOrDefault<FleetSnapshot>(archive, snapshotPrefix);
    requireSoundPlan(details.champion, problem.as<FleetProblem>());
    requireSound(isSound(details.otherPlans) && members.size() == details.otherPlans.ends.size(),
                 "a snapshot's members");
    for (i64 other = 0; other < std::ssize(members); ++other)
        requireSoundPlan(rowOf(details.otherPlans, other), problem.as<FleetProblem>());
    return details;
}

SnapshotDetails detailsOfPlan(const Snapshot& snapshot, int member)
{
    return FleetSnapshot{rowOf(snapshot.as<FleetSnapshot>().otherPlans, member)};
}

Traits traitsOfPlan(const Snapshot& snapshot, int member)
{
    Traits traits;
    for (int from = -1; const int to : rowOf(view(snapshot.as<FleetSnapshot>().otherPlans), member)) {
        if (std::min(from, to) >= 0)
            traits.add(u64(std::min(from, to)) << 32 | u32(std::max(from, to)), 1);
        from = to;
    }
    return traits;
}

}

std::vector<int> packPlan(const FleetPlan& plan)
{
    std::vector<int> packed;
    for (const FleetRoute& route : plan) {
        packed.push_back(~route.vehicle);
        packed.insert(packed.end(), route.stops.begin(), route.stops.end());
    }
    return packed;
}

FleetPlan unpackPlan(std::span<const int> packed)
{
    FleetPlan plan;
    for (const int item : packed) {
        if (item < 0)
            plan.push_back({~item});
        else
            plan.back().stops.push_back(item);
    }
    return plan;
}

const Family& fleetFamily()
{
    static const Family family{.name = "fleets",
                               .algorithmsOn = fleetAlgorithms,
                               .loadDetails = loadFleetSnapshot,
                               .detailsOfMember = detailsOfPlan,
                               .traitsOf = traitsOfPlan,
                               .grids = {{.view = "plan", .make = itineraryGridOf, .isChampion = true},
                                         {.view = "timetable", .make = itineraryGridOf, .isChampion = true},
                                         {.view = "stops", .make = itineraryGridOf, .isChampion = true},
                                         {.view = "loads", .make = fleetRouteGrid, .followsSelection = true},
                                         {.view = "routes", .make = fleetRouteGrid, .followsSelection = true}},
                               .backEndsAgree = true,
                               .itineraryOf = [](const Problem& problem, const Snapshot& snapshot) {
                                   return itineraryOf(problem.as<FleetProblem>(), snapshot.as<FleetSnapshot>().plan());
                               }};
    return family;
}

Problem problemOf(std::string name, FleetProblem fleet)
{
    requireSearchable(fleet);
    const bool isDistance =
        std::ranges::none_of(fleet.sites, [](const Site& site) { return site.prize.has_value(); }) &&
        std::ranges::all_of(fleet.types,
                            [](const VehicleType& type) { return type.fixedCost == 0 && type.distanceCost == 1; });
    Objective objective{.title = isDistance ? "Distance" : "Cost", .goal = fleet.optimum, .goalTitle = "Best known"};
    if (fleet.travel && isDistance) {
        objective.title = fleet.travel->costTitle();
        objective.unit = fleet.travel->costUnit();
    }
    if (fleet.travel)
        objective.asGiven = costInFileOrder(fleet);
    return {std::move(name), &fleetFamily(), std::make_shared<const FleetProblem>(std::move(fleet)), objective};
}

}
