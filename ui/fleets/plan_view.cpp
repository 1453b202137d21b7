#include "ui/fleets/fleet_ui.h"
#include "ui/maps/route_marks.h"
#include "ui/maps/stop_menu.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

const QString showDepotLegs = "Legs to and from depots";

class PlanPainter {
public:
    PlanPainter(Canvas& canvas, const ShownPlan& plan, QRectF bounds, double margin)
        : m_canvas(canvas), m_theme(canvas.theme), m_plan(plan), m_fleet(plan.fleet), m_places(placesOf(m_fleet)),
          m_frame(canvas, {m_places, m_fleet.isGeographic}, bounds, {margin, margin, margin, margin}),
          m_bounds(m_frame.bounds)
    {
        for (const Point place : m_places)
            m_sites.append(m_frame.pixelOf(place));
        m_visible = std::ranges::count_if(m_sites, [&](QPointF site) { return bounds.contains(site); });
        m_spacing = std::sqrt(bounds.width() * bounds.height() / double(m_visible + 1));
    }

    void paintThumbnail()
    {
        for (int route = 0; route < m_plan.routeCount(); ++route)
            m_canvas.lines(innerLegs(route), m_bounds, m_plan.colourOf(route), 1);
    }

    void paint()
    {
        m_followsRoads = m_fleet.travel && m_fleet.travel->path;
        m_frame.drawGround(m_fleet.travel.get());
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
        drawMarks();
        drawDepots();
        m_frame.drawLegend(m_fleet.travel.get(), m_fleet.travel ? m_fleet.travel->unit : "");
        if (m_plan.selectedStop && m_bounds.contains(m_sites[*m_plan.selectedStop]))
            m_canvas.ring(m_sites[*m_plan.selectedStop], 11);
        drawCaption();
        describePointer();
    }

private:
    static std::vector<Point> placesOf(const FleetProblem& fleet)
    {
        std::vector<Point> places(fleet.size());
        std::ranges::transform(fleet.sites, places.begin(), &Site::place);
        return places;
    }

    void addLeg(QList<QLineF>& lines, int from, int to) const
    {
        if (m_followsRoads)
            m_frame.addPath(lines, m_fleet.travel->path(from, to));
        else
            m_frame.addLine(lines, m_sites[from], m_sites[to]);
    }

    double lineWidth() const { return m_spacing < 12 ? 1 : std::clamp(m_spacing / 16, 1.4, 2.2); }
    double dotRadius() const { return std::clamp(m_spacing / 11, 1.4, 3.6); }

    QList<QLineF> innerLegs(int route) const
    {
        const std::vector<StopVisit>& visits = m_plan.audit.routes[route].visits;
        QList<QLineF> legs;
        for (std::size_t leg = 1; leg < visits.size(); ++leg)
            addLeg(legs, visits[leg - 1].site, visits[leg].site);
        return legs;
    }

    QList<QLineF> depotLegs(int route) const
    {
        const RouteSchedule& schedule = m_plan.audit.routes[route];
        const VehicleType& type = m_fleet.typeOf(schedule.vehicle);
        QList<QLineF> legs;
        addLeg(legs, type.start, schedule.visits.front().site);
        if (type.end)
            addLeg(legs, schedule.visits.back().site, *type.end);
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

    /// For the selected route, or else for all if they are few.
    void drawMarks()
    {
        QList<QRectF> taken;
        if (m_canvas.isOn(showNumbers) && (m_plan.selectedRoute || m_visible <= mostMarkedStops)) {
            const Itinerary itinerary = m_plan.itinerary();
            const int first = m_plan.selectedRoute.value_or(0);
            const int end = m_plan.selectedRoute ? first + 1 : m_plan.routeCount();
            for (int route = first; route < end; ++route)
                drawArrows(m_frame, itinerary, itinerary.trips[route], m_plan.colourOf(route));
            for (int route = first; route < end; ++route)
                taken = drawStopNumbers(m_frame, itinerary, itinerary.trips[route], m_plan.colourOf(route), taken);
        }
        if (!m_fleet.records.empty())
            drawSharedAddresses(m_frame, m_places, taken);
        for (int site = 0; site < m_fleet.size(); ++site) {
            if (m_fleet.sites[site].vehicle && m_bounds.contains(m_sites[site]))
                m_canvas.dot(m_sites[site] + QPointF(-7, -7), 3, m_theme.text);
        }
    }

    void drawSelectedRoute(int route)
    {
        const QList<QLineF> legs = innerLegs(route) + depotLegs(route);
        m_canvas.lines(legs, m_bounds, m_theme.card, lineWidth() + 4);
        drawRoute(route, legs, m_plan.colourOf(route), lineWidth() + 1);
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
        const QString unit = QString::fromStdString(m_canvas.scene.run->problem.objective.unit);
        QStringList parts{counted(m_fleet.stopCount(), "stop")};
        if (const Snapshot* snapshot = m_canvas.scene.snapshot())
            parts << counted(m_plan.routeCount(), "route")
                  << (unit.isEmpty() ? m_canvas.scene.run->scoreName().toLower() + " " + formatNumber(audit.cost)
                                     : formatNumber(audit.cost) + " " + unit)
                  << "generation " + formatNumber(double(snapshot->generation));
        if (const auto member = m_canvas.scene.member())
            parts << QString("member %1").arg(*member + 1);
        if (audit.missingCount() > 0)
            parts << "× " + formatNumber(audit.missingCount()) + " unserved";
        if (const auto optional = double(audit.unserved.size()) - audit.missingCount(); optional > 0)
            parts << "○ " + formatNumber(optional) + " optional and left out";
        parts << "■ depot";
        if (std::ranges::any_of(m_fleet.sites, [](const Site& site) { return site.vehicle.has_value(); }))
            parts << "● pinned";
        if (!m_fleet.records.empty() && !m_canvas.isExport)
            parts << "right-click to pin or add a stop";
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
        if (const auto nearest = std::ranges::min_element(m_sites, {}, away); away(*nearest) <= 9) {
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
    std::vector<Point> m_places;
    MapFrame m_frame;
    QRectF m_bounds;
    bool m_followsRoads = false; ///< A thumbnail is too small for that.
    i64 m_visible = 0;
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
    return {.name = "plan",
            .title = "Plan",
            .paint = paintPlan,
            .options = {{showDepotLegs, always}, {showNumbers, always}},
            .fillMenu = fillStopMenu};
}

}
