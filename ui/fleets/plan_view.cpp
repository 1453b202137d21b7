#include "ui/fleets/fleet_ui.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

const QString showDepotLegs = "Legs to and from depots";

class PlanPainter {
public:
    PlanPainter(Canvas& canvas, const ShownPlan& plan, QRectF bounds, double margin)
        : m_canvas(canvas), m_theme(canvas.theme), m_plan(plan), m_fleet(plan.fleet), m_bounds(bounds)
    {
        Range across;
        Range up;
        for (const Site& site : m_fleet.sites) {
            across.include(site.place.x);
            up.include(site.place.y);
        }
        canvas.mapEvenly(bounds.adjusted(margin, margin, -margin, -margin),
                         {across.low, up.low, across.width(), up.width()});
        const Mapping mapping = canvas.mapping.value_or(Mapping());
        for (const Site& site : m_fleet.sites)
            m_sites.append(mapping.toPixels(site.place.x, site.place.y));
        const auto visible = std::ranges::count_if(m_sites, [&](QPointF site) { return bounds.contains(site); });
        m_spacing = std::sqrt(bounds.width() * bounds.height() / double(visible + 1));
    }

    void paintThumbnail()
    {
        for (int route = 0; route < m_plan.routeCount(); ++route)
            m_canvas.lines(innerLegs(route), m_bounds, m_plan.colourOf(route), 1);
    }

    void paint()
    {
        // With many routes, the legs to the depots would hide everything else.
        const double strength = std::clamp(10.0 / m_plan.routeCount(), 0.14, 1.0);
        for (int route = 0; route < m_plan.routeCount() && m_canvas.isOn(showDepotLegs); ++route)
            m_canvas.lines(depotLegs(route), m_bounds, mixed(m_theme.card, m_plan.colourOf(route), strength),
                           strength < 1 ? 1 : lineWidth());
        for (int route = 0; route < m_plan.routeCount(); ++route)
            drawRoute(route, innerLegs(route), m_plan.colourOf(route), lineWidth());
        drawUnserved();
        if (m_plan.selectedRoute)
            drawSelectedRoute(*m_plan.selectedRoute);
        drawDepots();
        if (m_plan.selectedStop && m_bounds.contains(m_sites[*m_plan.selectedStop]))
            m_canvas.ring(m_sites[*m_plan.selectedStop], 8);
        drawCaption();
        describePointer();
    }

private:
    double lineWidth() const { return m_spacing < 12 ? 1 : std::clamp(m_spacing / 16, 1.4, 2.2); }
    double dotRadius() const { return std::clamp(m_spacing / 11, 1.4, 3.6); }

    QList<QLineF> innerLegs(int route) const
    {
        const std::vector<StopVisit>& visits = m_plan.audit.routes[route].visits;
        QList<QLineF> legs;
        for (std::size_t leg = 1; leg < visits.size(); ++leg)
            legs.append({m_sites[visits[leg - 1].site], m_sites[visits[leg].site]});
        return legs;
    }

    QList<QLineF> depotLegs(int route) const
    {
        const RouteSchedule& schedule = m_plan.audit.routes[route];
        const VehicleType& type = m_fleet.typeOf(schedule.vehicle);
        QList<QLineF> legs{{m_sites[type.start], m_sites[schedule.visits.front().site]}};
        if (type.end)
            legs.append({m_sites[schedule.visits.back().site], m_sites[*type.end]});
        return legs;
    }

    void drawRoute(int route, const QList<QLineF>& legs, const QColor& colour, double width)
    {
        m_canvas.lines(legs, m_bounds, colour, width);
        const std::vector<StopVisit>& visits = m_plan.audit.routes[route].visits;
        for (const StopVisit& visit : visits) {
            if ((m_spacing >= 9 || visits.size() == 1) && m_bounds.contains(m_sites[visit.site]))
                m_canvas.dot(m_sites[visit.site], dotRadius(), colour);
        }
        if (const QPointF middle = m_sites[visits[visits.size() / 2].site]; m_bounds.contains(middle))
            m_canvas.targets << middle;
    }

    void drawArrow(const QLineF& leg, const QColor& colour)
    {
        if (leg.length() < 22 || !m_bounds.contains(leg.center()))
            return;
        const QPointF along = (leg.p2() - leg.p1()) / leg.length() * 5;
        const QPointF across(-0.8 * along.y(), 0.8 * along.x());
        m_canvas.painter.setPen(Qt::NoPen);
        m_canvas.painter.setBrush(colour);
        m_canvas.painter.drawPolygon(
            QPolygonF{{leg.center() + along, leg.center() - along + across, leg.center() - along - across}});
    }

    void drawSelectedRoute(int route)
    {
        const QList<QLineF> legs = innerLegs(route) + depotLegs(route);
        m_canvas.lines(legs, m_bounds, m_theme.card, lineWidth() + 4);
        drawRoute(route, legs, m_plan.colourOf(route), lineWidth() + 1);
        for (const QLineF& leg : legs)
            drawArrow(leg, m_plan.colourOf(route));
    }

    /// A cross for a stop that should be served, and a ring for an optional one.
    void drawUnserved()
    {
        QList<QLineF> crosses;
        m_canvas.painter.setPen(QPen(withAlpha(m_theme.muted, 0.6), 1));
        m_canvas.painter.setBrush(Qt::NoBrush);
        const double arm = dotRadius() + 1.5;
        for (const UnservedStop& stop : m_plan.audit.unserved) {
            const QPointF place = m_sites[stop.site];
            if (stop.isRequired)
                crosses << QLineF(place - QPointF(arm, arm), place + QPointF(arm, arm))
                        << QLineF(place - QPointF(arm, -arm), place + QPointF(arm, -arm));
            else if (m_bounds.contains(place))
                m_canvas.painter.drawEllipse(place, dotRadius(), dotRadius());
        }
        m_canvas.lines(crosses, m_bounds, m_theme.error, 2);
    }

    void drawDepots()
    {
        m_canvas.painter.setPen(QPen(m_theme.card, 2));
        m_canvas.painter.setBrush(m_theme.text);
        for (int site = 0; site < m_fleet.size(); ++site) {
            if (m_fleet.sites[site].isDepot && m_bounds.contains(m_sites[site]))
                m_canvas.painter.drawRoundedRect(QRectF(m_sites[site] - QPointF(7, 7), QSizeF(14, 14)), 3, 3);
        }
    }

    void drawCaption()
    {
        const PlanAudit& audit = m_plan.audit;
        QStringList parts{counted(m_fleet.stopCount(), "stop")};
        if (const Snapshot* snapshot = m_canvas.scene.snapshot())
            parts << counted(m_plan.routeCount(), "route")
                  << m_canvas.scene.run->scoreName().toLower() + " " + formatNumber(audit.cost)
                  << "generation " + formatNumber(double(snapshot->generation));
        if (const auto member = m_canvas.scene.member())
            parts << QString("member %1").arg(*member + 1);
        if (audit.missingCount() > 0)
            parts << "× " + formatNumber(audit.missingCount()) + " unserved";
        if (const auto optional = double(audit.unserved.size()) - audit.missingCount(); optional > 0)
            parts << "○ " + formatNumber(optional) + " optional and left out";
        parts << "■ depot";
        if (m_fleet.arePlacesEstimated)
            parts << "positions estimated from the distances";
        m_canvas.caption(parts);
    }

    void describePointer()
    {
        if (!m_canvas.state.pointer)
            return;
        const QPointF pointer = *m_canvas.state.pointer;
        const auto away = [&](QPointF site) { return QLineF(site, pointer).length(); };
        if (const auto nearest = std::ranges::min_element(m_sites, {}, away); away(*nearest) <= 7) {
            m_canvas.ring(*nearest, 7);
            m_plan.pointAtSite(m_canvas, int(nearest - m_sites.begin()));
            return;
        }
        std::pair nearest(6.0, -1);
        for (int route = 0; route < m_plan.routeCount(); ++route) {
            for (const QLineF& leg : innerLegs(route))
                nearest = std::min(nearest, {distanceTo(leg, pointer), route});
            for (const QLineF& leg : m_canvas.isOn(showDepotLegs) ? depotLegs(route) : QList<QLineF>())
                nearest = std::min(nearest, {distanceTo(leg, pointer) + 3, route}); // They are fainter.
        }
        if (nearest.second >= 0)
            m_plan.pointAtRoute(m_canvas, nearest.second);
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const ShownPlan& m_plan;
    const FleetProblem& m_fleet;
    QRectF m_bounds;
    QList<QPointF> m_sites;
    double m_spacing = 0; ///< Between the stops in view, on average.
};

void paintPlan(Canvas& canvas)
{
    if (!canvas.scene.snapshot()) {
        canvas.message(beforeFirstGeneration);
        return;
    }
    const ShownPlan plan(canvas.scene);
    PlanPainter(canvas, plan, canvas.area.adjusted(4, 0, -4, -22), 12).paint();
}

}

void paintPlanThumbnail(Canvas& canvas, int member)
{
    const ShownPlan plan(canvas.scene,
                         unpackPlan(rowOf(canvas.scene.snapshot()->as<FleetSnapshot>().otherPlans, member)));
    PlanPainter(canvas, plan, canvas.area, 2).paintThumbnail();
}

ViewKind planView()
{
    return {.name = "plan", .title = "Plan", .paint = paintPlan, .options = {{showDepotLegs, [](const RunData&) {
                                                                                  return true;
                                                                              }}}};
}

}
