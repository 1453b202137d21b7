#include "ui/fleets/fleet_ui.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

constexpr double listRowHeight = 19;

struct RouteColumn {
    QString heading;
    std::function<QString(int route)> cell;
};

/// The most useful come first, because a narrow card drops the last.
std::vector<RouteColumn> routeColumns(const ShownPlan& plan)
{
    const auto numbers = [&](double RouteSchedule::* member) {
        return [&plan, member](int route) {
            return QLocale().toString(plan.audit.routes[route].*member, 'f',
                                      plan.audit.distance < 100 * plan.routeCount() ? 1 : 0);
        };
    };
    std::vector<RouteColumn> columns{
        {"Stops", [&](int route) { return formatNumber(double(plan.audit.routes[route].visits.size())); }},
        {"Distance", numbers(&RouteSchedule::distance)}};
    if (std::isfinite(plan.fillOf(0)))
        columns.push_back(
            {"Full", [&](int route) { return formatNumber(std::floor(100 * plan.fillOf(route) + 1e-9)) + "%"; }});
    if (std::ranges::any_of(plan.audit.routes, [](const RouteSchedule& route) { return route.cost != route.distance; }))
        columns.push_back({"Cost", numbers(&RouteSchedule::cost)});
    if (plan.fleet.isTimed())
        columns.insert(columns.end(),
                       {{"Departs", numbers(&RouteSchedule::departs)}, {"Ends", numbers(&RouteSchedule::ends)}});
    return columns;
}

void paintRouteList(Canvas& canvas)
{
    const std::optional<ShownPlan> shown = planWithRoutes(canvas);
    if (!shown)
        return;
    const ShownPlan& plan = *shown;
    const Theme& theme = canvas.theme;
    const QRectF body = canvas.area.adjusted(8, listRowHeight + 2, -14, -24);
    const int count = plan.routeCount();
    const int rows = std::clamp(int(body.height() / listRowHeight), 1, count);
    const double scrolled = canvas.zoom ? clip(-canvas.zoom->bottom(), 0.0, double(count - rows)) : 0;
    const int first = int(scrolled);
    canvas.mapping = {body, {0, -scrolled - rows, 1, double(rows)}, true};

    constexpr double nameRoom = 56;
    std::vector<RouteColumn> columns = routeColumns(plan);
    columns.resize(std::clamp<i64>(i64((body.width() - nameRoom) / 52), 1, std::ssize(columns)));
    const double pitch = std::min((body.width() - nameRoom - 4) / double(columns.size()), 120.0);
    const auto drawCells = [&](double y, const QColor& colour, const auto& textOf) {
        for (double right = body.left() + nameRoom; const RouteColumn& column : columns)
            canvas.text({right += pitch, y}, Qt::AlignRight | Qt::AlignVCenter,
                        Canvas::elided(textOf(column), pitch - 2), colour);
    };
    const double headings = body.top() - listRowHeight / 2;
    canvas.text({body.left() + 4, headings}, Qt::AlignLeft | Qt::AlignVCenter, "Vehicle", theme.muted);
    drawCells(headings, theme.muted, [](const RouteColumn& column) { return column.heading; });

    for (int row = 0; row < rows; ++row) {
        // The selected route holds on to the edge past which it has been scrolled.
        const bool isHeld = plan.selectedRoute && clip(*plan.selectedRoute - first, 0, rows - 1) == row;
        const int route = isHeld ? *plan.selectedRoute : first + row;
        const QRectF box(body.left(), body.top() + row * listRowHeight, body.width(), listRowHeight);
        const bool isHovered = canvas.state.pointer && box.adjusted(0, 0, 0, -0.01).contains(*canvas.state.pointer);
        if (isHeld || isHovered)
            canvas.painter.fillRect(box, isHeld ? withAlpha(plan.fullColourOf(route), 0.25) : theme.window);
        const double y = box.center().y();
        canvas.dot({box.left() + 9, y}, 4.5, plan.fullColourOf(route));
        canvas.text({box.left() + 20, y}, Qt::AlignLeft | Qt::AlignVCenter, plan.tickAt(route + 1), theme.text);
        drawCells(y, theme.text, [&](const RouteColumn& column) { return column.cell(route); });
        canvas.targets << box.center();
        if (isHovered)
            canvas.focusAtPointer = plan.focusOnRoute(route);
    }
    if (rows < count) {
        const double each = rows * listRowHeight / count;
        const double x = body.right() + 7;
        canvas.lines({{x, body.top() + first * each, x, body.top() + (first + rows) * each}}, canvas.area,
                     withAlpha(theme.muted, 0.5), 4);
    }
    canvas.caption({rows < count ? QString("%1 to %2 of ").arg(first + 1).arg(first + rows) + counted(count, "route")
                                 : counted(count, "route"),
                    counted(double(plan.fleet.vehicles.size()), "vehicle") + " available"});
}

}

ViewKind routeListView()
{
    return {"routes", "Routes", paintRouteList};
}

}
