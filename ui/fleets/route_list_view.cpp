#include "ui/fleets/fleet_ui.h"
#include "ui/numbers.h"
#include "ui/plots/list.h"

namespace evoscope {
namespace {

/// The most useful come first, because a narrow card drops the last.
std::vector<ListColumn> routeColumns(const ShownPlan& plan)
{
    const auto numbers = [&](double RouteSchedule::* member) {
        return [&plan, member](int route) {
            return QLocale().toString(plan.audit.routes[route].*member, 'f',
                                      plan.audit.distance < 100 * plan.routeCount() ? 1 : 0);
        };
    };
    const auto times = [&](double RouteSchedule::* member) {
        return [&plan, member](int route) { return plan.timeText(plan.audit.routes[route].*member); };
    };
    std::vector<ListColumn> columns{
        {"Stops", [&](int route) { return formatNumber(double(plan.audit.routes[route].visits.size())); }, 40},
        {plan.fleet.minimisesTime() ? "Minutes" : "Distance", numbers(&RouteSchedule::distance)}};
    if (std::isfinite(plan.fillOf(0)))
        columns.push_back(
            {"Full", [&](int route) { return formatNumber(std::floor(100 * plan.fillOf(route) + 1e-9)) + "%"; }, 44});
    if (std::ranges::any_of(plan.audit.routes, [](const RouteSchedule& route) { return route.cost != route.distance; }))
        columns.push_back({"Cost", numbers(&RouteSchedule::cost)});
    if (plan.fleet.isTimed() || plan.fleet.hasClock())
        columns.insert(columns.end(),
                       {{"Departs", times(&RouteSchedule::departs)}, {"Ends", times(&RouteSchedule::ends)}});
    return columns;
}

void paintRouteList(Canvas& canvas)
{
    const std::optional<ShownPlan> shown = planWithRoutes(canvas);
    if (!shown)
        return;
    const ShownPlan& plan = *shown;
    const ListOutcome listed =
        paintList(canvas, {.rows = plan.routeCount(),
                           .names = {"Vehicle", [&](int route) { return plan.nameOfRoute(route); }, 84},
                           .colourOf = [&](int route) { return plan.fullColourOf(route); },
                           .columns = routeColumns(plan),
                           .selected = plan.selectedRoute});
    if (listed.hovered)
        canvas.focusAtPointer = plan.focusOnRoute(*listed.hovered);
    canvas.caption({listed.extent + (plan.routeCount() == 1 ? " route" : " routes"),
                    counted(double(plan.fleet.vehicles.size()), "vehicle") + " available"});
}

}

ViewKind routeListView()
{
    return {"routes", "Routes", paintRouteList};
}

}
