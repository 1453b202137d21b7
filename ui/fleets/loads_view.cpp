#include "ui/fleets/fleet_ui.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

bool hasCapacities(const RunData& run)
{
    return std::ranges::any_of(run.problem.as<FleetProblem>().types,
                               [](const VehicleType& type) { return std::isfinite(std::ranges::min(type.capacity)); });
}

/// With one measure, bars are loads in front of their capacities. Several measures can only be compared as shares.
void paintLoads(Canvas& canvas)
{
    const std::optional<ShownPlan> shown = planWithRoutes(canvas);
    if (!shown)
        return;
    const ShownPlan& plan = *shown;
    const int measures = plan.fleet.measures;
    const auto capacityOf = [&](int route) {
        return measures > 1 ? 100 : plan.fleet.typeOf(plan.audit.routes[route].vehicle).capacity[0];
    };
    const auto loadOf = [&](int route, int measure) {
        return measures > 1 ? 100 * plan.fillOf(route, measure) : plan.audit.routes[route].load[0];
    };
    Range heights{0, 0};
    for (int route = 0; route < plan.routeCount(); ++route) {
        heights.include(capacityOf(route));
        heights.include(loadOf(route, 0));
    }
    Plot plot(canvas,
              {.title = "Vehicle",
               .range = {0.4, plan.routeCount() + 0.6},
               .isWhole = true,
               .nameOf = [&](double x) { return plan.tickAt(x); }},
              {measures > 1 ? "% full, by measure" : "Load", heights});

    const auto drawBar = [&](double left, double width, double height, const QColor& colour) {
        const QRectF box = QRectF(plot.at(left, height), plot.at(left + width, 0)) & plot.frame();
        if (std::isfinite(height) && !box.isEmpty())
            canvas.painter.fillRect(box, colour);
    };
    const double width = plot.at(1, 0).x() - plot.at(0, 0).x() < 4 ? 1 : 0.8;
    for (int route = 0; route < plan.routeCount(); ++route) {
        const double left = route + 1 - width / 2;
        drawBar(left, width, capacityOf(route), canvas.theme.grid);
        for (int measure = 0; measure < measures; ++measure)
            drawBar(left + width * measure / measures, width / measures, loadOf(route, measure),
                    mixed(plan.colourOf(route), canvas.theme.card, 0.22 * measure));
        if (const QPointF middle(plot.at(route + 1, 0).x(), plot.frame().center().y()); plot.frame().contains(middle))
            canvas.targets << middle;
    }
    plot.legend({{"Spare capacity", canvas.theme.grid, Qt::SolidLine, 8}});
    if (const double x = std::round(plot.pointerX().value_or(0)); x >= 1 && x <= plan.routeCount())
        plan.pointAtRoute(canvas, int(x) - 1);
}

}

ViewKind loadsView()
{
    return {"loads", "Loads", paintLoads, hasCapacities};
}

}
