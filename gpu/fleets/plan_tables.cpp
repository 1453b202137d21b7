#include "gpu/fleets/plan_tables.h"

#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"

#include <algorithm>

namespace evoscope {
namespace {

Trip tripOf(const FleetProblem& fleet, const RouteSchedule& route, int measures)
{
    const VehicleType& type = fleet.typeOf(route.vehicle);
    Trip trip{route.vehicle, fleet.nameOfVehicle(route.vehicle), {}, int(route.visits.size())};
    trip.calls.push_back(
        {.stop = type.start, .leaves = route.departs, .aboard = {route.load.begin(), route.load.begin() + measures}});
    const auto callAt = [&](const StopVisit& visit) {
        const Call& last = trip.calls.back();
        const Site& site = fleet.sites[visit.site];
        const double length =
            fleet.travel ? fleet.travel->leg(last.stop, visit.site).length : fleet.distance(last.stop, visit.site);
        Call call{visit.site,    last.length + length, last.minutes + fleet.travelTime(last.stop, visit.site),
                  visit.arrives, visit.begins,         visit.leaves};
        call.aboard = last.aboard;
        if (!site.isDepot) {
            call.opens = site.window.opens;
            call.closes = site.window.closes;
            call.demand.assign(site.demand.begin(), site.demand.begin() + measures);
            for (int measure = 0; measure < measures; ++measure)
                call.aboard[measure] =
                    std::max(std::round((last.aboard[measure] - site.demand[measure]) * 1e8), 0.0) / 1e8;
        }
        trip.calls.push_back(std::move(call));
    };
    std::ranges::for_each(route.visits, callAt);
    if (type.end)
        callAt({*type.end, route.ends, NAN, NAN});
    return trip;
}

}

Itinerary itineraryOf(const FleetProblem& fleet, const FleetPlan& plan)
{
    Itinerary itinerary{.isFleet = true,
                        .hasTimes = fleet.hasClock() || fleet.isTimed(),
                        .hasClock = fleet.hasClock(),
                        .unit = fleet.travel ? fleet.travel->unit : "",
                        .isGeographic = fleet.isGeographic,
                        .records = fleet.records,
                        .columns = fleet.columns,
                        .rowColumn = fleet.rowColumn,
                        .travel = fleet.travel};
    for (const Site& site : fleet.sites) {
        itinerary.names.push_back(site.name);
        itinerary.places.push_back(site.place);
    }
    const bool hasLoads = std::ranges::any_of(fleet.sites, [](const Site& site) { return site.demand != Load(); });
    for (int measure = 0; hasLoads && measure < fleet.measures; ++measure)
        itinerary.measures.push_back(fleet.nameOfMeasure(measure));
    const PlanAudit audit = auditPlan(fleet, plan);
    for (const RouteSchedule& route : audit.routes)
        itinerary.trips.push_back(tripOf(fleet, route, int(itinerary.measures.size())));
    for (const UnservedStop& stop : audit.unserved)
        itinerary.unserved.emplace_back(stop.site, stop.why());
    return itinerary;
}

DataGrid fleetRouteGrid(const GridSource& source)
{
    const FleetProblem& fleet = source.problem.as<FleetProblem>();
    std::vector<std::string> headings{"Vehicle", "Stops",   fleet.minimisesTime() ? "Minutes" : "Distance",
                                      "Cost",    "Departs", "Ends"};
    for (int measure = 0; measure < fleet.measures; ++measure)
        headings.insert(headings.end(), {fleet.nameOfMeasure(measure), "Capacity"});
    const auto timeCell = [&](double time) { return fleet.hasClock() ? DataGrid::Cell(clockText(time)) : time; };
    std::vector<DataGrid::Row> rows;
    for (const RouteSchedule& route : auditPlan(fleet, source.snapshot.as<FleetSnapshot>().plan()).routes) {
        rows.push_back({fleet.nameOfVehicle(route.vehicle), double(route.visits.size()), route.distance, route.cost,
                        timeCell(route.departs), timeCell(route.ends)});
        for (int measure = 0; measure < fleet.measures; ++measure) {
            const double capacity = fleet.typeOf(route.vehicle).capacity[measure];
            rows.back().insert(rows.back().end(), {route.load[measure], std::isinf(capacity) ? NAN : capacity});
        }
    }
    return gridOfRows(headings, rows);
}

double costInFileOrder(const FleetProblem& fleet)
{
    FleetPlan plan{{0}};
    Load load{};
    double busy = 0;
    for (int stop = 0; stop < fleet.size(); ++stop) {
        const Site& site = fleet.sites[stop];
        if (site.isDepot)
            continue;
        const auto add = [&] {
            const VehicleType& type = fleet.typeOf(plan.back().vehicle);
            busy += fleet.travelTime(plan.back().stops.empty() ? type.start : plan.back().stops.back(), stop) +
                    site.service;
            std::ranges::transform(load, site.demand, load.begin(), std::plus());
            return busy <= std::min(type.longestDuration, type.shift.closes - type.shift.opens) &&
                   std::ranges::equal(load, type.capacity, std::less_equal());
        };
        if (!add() && !plan.back().stops.empty() && plan.size() < fleet.vehicles.size()) {
            plan.push_back({int(plan.size())});
            load = {};
            busy = 0;
            add();
        }
        plan.back().stops.push_back(stop);
    }
    return auditPlan(fleet, plan).cost;
}

}
