#include "ui/fleets/fleet_ui.h"

#include "ui/maps/route_marks.h"
#include "ui/maps/stop_list_view.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

void paintPetals(Sketch& sketch, const Theme& theme)
{
    constexpr int routes = 5;
    for (int route = 0; route < routes; ++route) {
        QList<QPointF> stops;
        for (int stop = 0; stop < 5; ++stop) {
            const double bearing = Sketch::turn * (route + 0.19 * stop) / routes + 0.4;
            const double reach = (stop % 4 == 0 ? 0.52 : 0.88) + 0.13 * std::sin(7.0 * route + 2.3 * stop);
            stops.append(QPointF(1.6 * std::cos(bearing), std::sin(bearing)) * reach);
        }
        sketch.path(QList{QPointF()} << stops << QPointF(), theme.oneOfMany(route), 2);
        sketch.dots(stops, 2.5, theme.oneOfMany(route));
    }
    sketch.dots({QPointF()}, 5, theme.text);
}

void paintStreets(Sketch& sketch, const Theme& theme)
{
    const auto corner = [](double east, double north) { return QPointF(0.4 * east + 0.05 * north, 0.45 * north); };
    for (int line = -4; line <= 4; ++line) {
        sketch.path({corner(line, -2.3), corner(line, 2.3)}, theme.grid, 2);
        if (std::abs(line) <= 2)
            sketch.path({corner(-4.3, line), corner(4.3, line)}, theme.grid, 2);
    }
    const QList<QList<QPointF>> routes{
        {{0, 0}, {0, 2}, {3, 2}, {3, 1}, {4, 1}, {4, -1}, {2, -1}, {2, 0}, {0, 0}},
        {{0, 0}, {-1, 0}, {-1, 1}, {-4, 1}, {-4, -1}, {-2, -1}, {-2, -2}, {0, -2}, {0, 0}}};
    for (int vehicle = 0; QList<QPointF> route : routes) {
        for (QPointF& place : route)
            place = corner(place.x(), place.y());
        sketch.path(route, theme.oneOfMany(vehicle), 2.5);
        sketch.dots({route[1], route[2], route[4], route[6]}, 3.5, theme.oneOfMany(vehicle++));
    }
    sketch.dots({QPointF()}, 5, theme.text);
}

CardLayout fleetLayout(const RunData& run)
{
    if (!run.problem.as<FleetProblem>().records.empty())
        return {"orders",
                {{{"plan"}, {"stops"}, {"timetable"}, {"routes"}, {"fitness"}}},
                {"vehicles", "capacity", "start"}};
    const bool isTimed = run.problem.as<FleetProblem>().isTimed();
    return {isTimed ? "timed fleet" : "fleet",
            {{{"plan"}, {"fitness"}, {"routes"}, {isTimed ? "timetable" : "loads"}, {"loads", "diversity"}}},
            {"rounding"}};
}

std::pair<QString, Facts> inspectPlan(const Scene& scene)
{
    const ShownPlan plan(scene);
    if (plan.selectedStop)
        return plan.describeSite(*plan.selectedStop);
    if (plan.selectedRoute)
        return plan.describeRoute(*plan.selectedRoute);
    if (scene.focus.edge)
        return {"An idle vehicle", {{"Stops", "none in this plan"}}};
    return {
        {},
        {{"Routes", formatNumber(plan.routeCount())}, {"Unserved", formatNumber(double(plan.audit.unserved.size()))}}};
}

Facts fleetHeadline(const RunData& run, const Statistics& shown)
{
    Facts facts{{"Routes", formatNumber(shown.*routesColumn)}};
    if (shown.*unservedColumn > 0 && !run.snapshots.empty()) {
        facts.emplace_back("Unserved", formatNumber(shown.*unservedColumn));
        const FleetProblem& fleet = run.problem.as<FleetProblem>();
        const Snapshot& snapshot = *snapshotAt(run.snapshots, i64(shown.generation))->second;
        if (const PlanAudit audit = auditPlan(fleet, snapshot.as<FleetSnapshot>().plan()); audit.missingCount() > 0) {
            facts.emplace_back("Best",
                               formatWithUnit(audit.cost, run.problem.objective.unit)); // Without the penalties.
            return facts;
        }
    }
    if (const double ratio = shown.best / run.problem.objective.goal.value_or(NAN); std::isfinite(ratio))
        facts.emplace_back(ratio < 1 ? "Below the best known" : "Above the best known",
                           formatPercent(std::abs(ratio - 1)));
    std::ranges::copy(savingOf(run, shown.best), std::back_inserter(facts));
    return facts;
}

}

std::optional<ShownPlan> planWithRoutes(Canvas& canvas)
{
    if (canvas.scene.snapshot()) {
        if (ShownPlan plan(canvas.scene); plan.routeCount() > 0)
            return plan;
    }
    canvas.message(canvas.scene.generation() > 0 ? "No vehicle has a route." : beforeFirstGeneration);
    return std::nullopt;
}

FamilyUi fleetUi()
{
    return {.family = &fleetFamily(),
            .views = {planView(), timetableView(), loadsView(), routeListView(), stopListView()},
            .layout = fleetLayout,
            .examples = {{"A fleet of vans", "Three hundred deliveries, with loads and time windows.", paintPetals, 20,
                          "fleet:300"},
                         {"A delivery day", "Ninety orders and five vans, on the streets of a town.", paintStreets, 20,
                          "deliveries"}},
            .thumbnail = paintPlanThumbnail,
            .headline = fleetHeadline,
            .inspect = inspectPlan};
}

}
