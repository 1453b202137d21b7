#include "gpu/fleets/plan_grids.h"

#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"

namespace evoscope {
namespace {

void addMeasureHeadings(std::vector<std::string>& headings, const std::string& name, int measures)
{
    for (int measure = 1; measure <= measures; ++measure)
        headings.push_back(measures == 1 ? name : name + " " + std::to_string(measure));
}

void addMeasures(DataGrid::Row& row, const Load& load, int measures)
{
    for (int measure = 0; measure < measures; ++measure)
        row.emplace_back(std::isinf(load[measure]) ? NAN : load[measure]);
}

}

DataGrid visitGrid(const GridSource& source)
{
    const FleetProblem& fleet = source.problem.as<FleetProblem>();
    const PlanAudit audit = auditPlan(fleet, source.snapshot.as<FleetSnapshot>().plan());
    std::vector<std::string> headings{"Vehicle", "Order", "Stop", "Arrives", "Begins", "Leaves", "Distance"};
    addMeasureHeadings(headings, "Demand", fleet.measures);
    headings.emplace_back("Note");

    std::vector<DataGrid::Row> rows;
    const auto add = [&](double vehicle, double order, const StopVisit& visit, const std::string& note) {
        rows.push_back(
            {vehicle, order, fleet.nameOf(visit.site), visit.arrives, visit.begins, visit.leaves, visit.distance});
        addMeasures(rows.back(), fleet.sites[visit.site].demand, fleet.measures);
        rows.back().emplace_back(note);
    };
    for (const RouteSchedule& route : audit.routes) {
        const VehicleType& type = fleet.typeOf(route.vehicle);
        int order = 0;
        add(route.vehicle + 1, order++, {type.start, NAN, NAN, route.departs, 0}, "start");
        for (const StopVisit& visit : route.visits)
            add(route.vehicle + 1, order++, visit, "");
        if (type.end)
            add(route.vehicle + 1, order, {*type.end, route.ends, NAN, NAN, route.distance}, "end");
    }
    for (const UnservedStop& stop : audit.unserved)
        add(NAN, NAN, {stop.site, NAN, NAN, NAN, NAN}, std::string("unserved: ") + stop.why());
    return gridOfRows(headings, rows);
}

DataGrid fleetRouteGrid(const GridSource& source)
{
    const FleetProblem& fleet = source.problem.as<FleetProblem>();
    std::vector<std::string> headings{"Vehicle", "Stops", "Distance", "Cost", "Departs", "Ends"};
    addMeasureHeadings(headings, "Load", fleet.measures);
    addMeasureHeadings(headings, "Capacity", fleet.measures);
    std::vector<DataGrid::Row> rows;
    for (const RouteSchedule& route : auditPlan(fleet, source.snapshot.as<FleetSnapshot>().plan()).routes) {
        rows.push_back({double(route.vehicle + 1), double(route.visits.size()), route.distance, route.cost,
                        route.departs, route.ends});
        addMeasures(rows.back(), route.load, fleet.measures);
        addMeasures(rows.back(), fleet.typeOf(route.vehicle).capacity, fleet.measures);
    }
    return gridOfRows(headings, rows);
}

}
