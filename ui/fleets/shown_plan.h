#pragma once

#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "gpu/fleets/plan_tables.h"
#include "ui/family_ui.h"

namespace evoscope {

/// The plan that a scene shows, and what is selected in it. Routes are named by their place in `audit.routes`.
struct ShownPlan {
    /// The scene must have a snapshot. The plan is the selected member's, or else the champion's.
    explicit ShownPlan(const Scene& scene);
    ShownPlan(const Scene& scene, const FleetPlan& plan);

    const Scene& scene;
    const FleetProblem& fleet;
    FleetPlan plan;
    PlanAudit audit;
    std::optional<int> selectedStop;
    std::optional<int> selectedRoute; ///< That of the selected stop, if there is one.

    int routeCount() const { return int(audit.routes.size()); }
    std::optional<int> routeOf(int stop) const;

    /// Pale if another route is selected.
    QColor colourOf(int route) const;
    QColor fullColourOf(int route) const { return scene.theme->oneOfMany(audit.routes[route].vehicle); }

    /// The share of the vehicle's capacity in one measure; NaN if it has no limit.
    double fillOf(int route, int measure) const;
    double fillOf(int route) const;

    QString nameOfRoute(int route) const
    {
        return QString::fromStdString(fleet.nameOfVehicle(audit.routes[route].vehicle));
    }
    QString timeText(double time) const;
    QString spanText(double from, double to) const { return timeText(from) + " to " + timeText(to); }
    Itinerary itinerary() const;

    /// The vehicle's number, for a tick between or on rows that count from 1.
    QString tickAt(double row) const;

    Focus focusOnRoute(int route) const { return scene.focus.onPart({}, audit.routes[route].vehicle); }
    Focus focusOnStop(int stop) const { return scene.focus.onPart(stop); }

    std::pair<QString, Facts> describeRoute(int route) const;
    std::pair<QString, Facts> describeSite(int site) const;

    /// Shows what is under the pointer, and offers it to be clicked.
    void pointAtRoute(Canvas& canvas, int route) const;
    void pointAtSite(Canvas& canvas, int site) const;
};

}
