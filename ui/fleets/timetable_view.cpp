#include "ui/fleets/fleet_ui.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

/// The first route is on top, at y = -1.
class TimetablePainter {
public:
    TimetablePainter(Canvas& canvas, const ShownPlan& plan)
        : m_canvas(canvas), m_plan(plan), m_plot(canvas, timeAxis(plan),
                                                 {.title = "Vehicle",
                                                  .range = {-plan.routeCount() - 0.5, -0.5},
                                                  .isWhole = true,
                                                  .nameOf = [&](double y) { return plan.tickAt(-y); }}),
          m_pitch(m_plot.at(0, 0).y() - m_plot.at(0, 1).y())
    {
    }

    void paint()
    {
        for (int route = 0; route < m_plan.routeCount(); ++route) {
            if (const double y = rowAt(route);
                y > m_plot.frame().top() - m_pitch && y < m_plot.frame().bottom() + m_pitch)
                drawBar(route, m_plan.colourOf(route), std::min(0.7 * m_pitch, 18.0));
        }
        if (m_plan.selectedRoute) // It stands out however thin the rows are.
            drawBar(*m_plan.selectedRoute, m_plan.colourOf(*m_plan.selectedRoute),
                    std::clamp(0.7 * m_pitch, 7.0, 18.0));
        const QColor grey = m_canvas.theme.muted;
        m_plot.legend({{"Serving", grey, Qt::SolidLine, 8},
                       {"Driving", drivingShade(grey), Qt::SolidLine, 8},
                       {"Waiting", grey, Qt::SolidLine, 1},
                       {"Window", m_canvas.theme.text, Qt::DotLine, 1}});
        describePointer();
    }

private:
    /// A clock's axis counts hours, so that its ticks fall on whole ones.
    static double perUnit(const ShownPlan& plan) { return plan.fleet.hasClock() ? 60 : 1; }

    static Axis timeAxis(const ShownPlan& plan)
    {
        Axis axis{"Time"};
        for (const RouteSchedule& route : plan.audit.routes)
            axis.range.include({route.departs / perUnit(plan),
                                (std::isfinite(route.ends) ? route.ends : route.departs) / perUnit(plan)});
        if (plan.fleet.hasClock())
            axis.nameOf = [](double hours) { return QString(hours < 0 ? "" : clockText(60 * hours).c_str()); };
        return axis;
    }

    QColor drivingShade(const QColor& colour) const { return mixed(m_canvas.theme.card, colour, 0.38); }
    double rowAt(int route) const { return m_plot.at(0, -route - 1).y(); }
    double columnAt(double time) const { return std::clamp(m_plot.at(time / perUnit(m_plan), 0).x(), -1e6, 1e6); }

    void fill(double from, double to, double y, double height, const QColor& colour, double leastWidth = 0) const
    {
        const QRectF box(columnAt(from), y - height / 2, std::max(columnAt(to) - columnAt(from), leastWidth), height);
        if (box.intersects(m_plot.frame()))
            m_canvas.painter.fillRect(box & m_plot.frame(), colour);
    }

    void drawBar(int route, const QColor& colour, double height)
    {
        const RouteSchedule& schedule = m_plan.audit.routes[route];
        const double y = rowAt(route);
        height = std::max(height, 0.8);
        double free = schedule.departs;
        for (const StopVisit& visit : schedule.visits) {
            fill(std::exchange(free, visit.leaves), visit.arrives, y, height, drivingShade(colour));
            fill(visit.arrives, visit.begins, y, std::min(1.0, height / 4), colour);
        }
        fill(free, schedule.ends, y, height, drivingShade(colour));
        for (const StopVisit& visit : schedule.visits)
            fill(visit.begins, visit.leaves, y, height, colour, 1);
        if (m_plan.selectedRoute == route || (!m_plan.selectedRoute && m_pitch >= 36))
            drawWindows(schedule, y, height,
                        m_plan.selectedRoute == route ? m_plot.frame().height() * 0.45 : (m_pitch - height) * 0.8);
        if (const QPointF start(columnAt(schedule.departs) + 1, y); m_plot.frame().contains(start))
            m_canvas.targets << start;
    }

    /// Windows overlap, so they are stacked beside the bar, each with a dot where its service begins.
    void drawWindows(const RouteSchedule& schedule, double y, double height, double room) const
    {
        std::vector<StopVisit> visits = schedule.visits;
        std::erase_if(visits,
                      [&](const StopVisit& visit) { return std::isinf(m_plan.fleet.sites[visit.site].window.closes); });
        const double side = m_plan.selectedRoute && y > m_plot.frame().center().y() ? -1 : 1;
        const double step = side * std::min(6.0, room / double(visits.size() + 1));
        double level = y + side * height / 2;
        const QRectF backdrop(m_plot.frame().left(), level, m_plot.frame().width(), step * double(visits.size() + 1));
        if (m_plan.selectedRoute && !visits.empty())
            m_canvas.painter.fillRect(backdrop.normalized() & m_plot.frame(), withAlpha(m_canvas.theme.card, 0.85));
        for (const StopVisit& visit : visits) {
            const TimeWindow window = m_plan.fleet.sites[visit.site].window;
            const bool isSelected = m_plan.selectedStop == visit.site;
            level += step;
            m_canvas.lines({{columnAt(window.opens), level, columnAt(window.closes), level}}, m_plot.frame(),
                           m_canvas.theme.text, isSelected ? 2 : 1, isSelected ? Qt::SolidLine : Qt::DotLine);
            if (const QPointF begins(columnAt(visit.begins), level); m_plot.frame().contains(begins))
                m_canvas.dot(begins, 2, m_canvas.theme.oneOfMany(schedule.vehicle));
        }
    }

    void describePointer() const
    {
        if (!m_canvas.state.pointer || !m_plot.frame().contains(*m_canvas.state.pointer))
            return;
        const QPointF pointer = *m_canvas.state.pointer;
        const double row = std::round((pointer.y() - rowAt(0)) / m_pitch);
        if (!(row >= 0 && row < m_plan.routeCount()))
            return;
        for (const StopVisit& visit : m_plan.audit.routes[int(row)].visits) {
            if (m_pitch >= 5 && pointer.x() >= columnAt(visit.begins) - 0.5 &&
                pointer.x() <= columnAt(visit.leaves) + 1) {
                const TimeWindow window = m_plan.fleet.sites[visit.site].window;
                if (std::isfinite(window.closes))
                    fill(window.opens, window.closes, rowAt(int(row)), m_pitch, withAlpha(m_canvas.theme.text, 0.18));
                m_plan.pointAtSite(m_canvas, visit.site);
                return;
            }
        }
        m_plan.pointAtRoute(m_canvas, int(row));
    }

    Canvas& m_canvas;
    const ShownPlan& m_plan;
    Plot m_plot;
    double m_pitch; ///< From row to row, in pixels.
};

void paintTimetable(Canvas& canvas)
{
    if (const std::optional<ShownPlan> plan = planWithRoutes(canvas))
        TimetablePainter(canvas, *plan).paint();
}

}

ViewKind timetableView()
{
    return {"timetable", "Timetable", paintTimetable};
}

}
