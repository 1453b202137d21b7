#include "ui/labels.h"
#include "ui/maps/route_marks.h"
#include "ui/maps/stop_menu.h"
#include "ui/numbers.h"
#include "ui/tours/tour_ui.h"
#include "ui/views/view.h"

namespace evoscope {
namespace {

const QString showChanges = "Highlight changed edges";
const QString showOthers = "Other tours of the population";
const QString showDisputed = "Edges that the population disputes";
const QString showNames = "Names";

class TourPainter {
public:
    /// The map is always that of the run, so it holds still while cities are edited.
    TourPainter(Canvas& canvas, const TourProblem& problem, bool isThumbnail = false)
        : m_canvas(canvas), m_theme(canvas.theme), m_problem(problem),
          m_frame(canvas, projectionOf(canvas.scene.run->problem.as<TourProblem>()),
                  isThumbnail ? canvas.area : canvas.area.adjusted(4, 0, -4, -22),
                  isThumbnail ? QMarginsF(2, 2, 2, 2) : QMarginsF(12, 10, 12, 10)), // Room for the outermost names.
          m_bounds(m_frame.bounds), m_followsRoads(problem.travel && problem.travel->path && !isThumbnail)
    {
        m_cities.reserve(problem.size());
        for (const Point& place : problem.places)
            m_cities.append(m_frame.pixelOf(place));
        m_visible = std::ranges::count_if(m_cities, [&](QPointF city) { return m_bounds.contains(city); });
    }

    void paint(const Snapshot* snapshot, const Snapshot* previous)
    {
        m_frame.drawGround(m_problem.travel.get());
        if (m_problem.isGeographic)
            drawGraticule();
        const std::optional<int> member = snapshot ? m_canvas.scene.member() : std::nullopt;
        if (member) {
            paintMember(snapshot->as<TourSnapshot>(), *member);
        } else if (snapshot) {
            const auto& details = snapshot->as<TourSnapshot>();
            if (m_canvas.isOn(showOthers))
                drawOthers(details.otherRoutes);
            if (m_canvas.isOn(showDisputed))
                drawDisputed(details.disputedEdges);
            if (previous && m_canvas.isOn(showChanges))
                drawChanges(details.route, previous->as<TourSnapshot>().route);
            drawRoute(details.route, runColour(), lineWidth());
        } else if (const TourDraft* draft = draftOf(m_canvas.scene)) {
            drawRoute(draft->route(), runColour(), lineWidth());
        }
        drawCities();
        QList<QRectF> numbers;
        if (snapshot && m_canvas.isOn(showNumbers) && m_visible <= mostMarkedStops && m_problem.size() <= 10'000) {
            const Itinerary itinerary = itineraryOf(m_problem, m_route);
            drawArrows(m_frame, itinerary, itinerary.trips.front(), runColour());
            numbers = drawStopNumbers(m_frame, itinerary, itinerary.trips.front(), runColour(), {});
        }
        if (!m_problem.records.empty() && m_visible <= 2'500)
            drawSharedAddresses(m_frame, m_problem.places, numbers);
        if (m_canvas.isOn(showNames) && !m_problem.names.empty())
            drawNames(numbers);
        if (const std::optional<u32> stop = m_canvas.scene.focus.node;
            stop && *stop < m_cities.size() && m_bounds.contains(m_cities[*stop]))
            m_canvas.ring(m_cities[*stop], 11);
        m_frame.drawLegend(m_problem.travel.get(), m_problem.travel ? m_problem.travel->unit : m_problem.unit);
        drawCaption(snapshot);
        describeCity(snapshot);
    }

    /// Pale where it agrees with the champion.
    void paintMember(const TourSnapshot& details, int member)
    {
        const std::vector<int> route = rowOf(details.otherRoutes, member);
        const double width = std::min(lineWidth(), spacing() / 7);
        drawRoute(route, mixed(m_theme.card, runColour(), 0.45), std::max(width, 1.0));
        drawLines(legsNotIn(route, details.route), m_theme.text, spacing() < 6 ? 1 : width + 0.5);
    }

private:
    static Projection projectionOf(const TourProblem& problem) { return {problem.places, problem.isGeographic}; }
    QColor runColour() const { return m_theme.seriesColour(m_canvas.scene.run->colour); }

    void drawRoute(const std::vector<int>& route, const QColor& colour, double width)
    {
        m_route = route;
        drawLines(m_legs = legsOf(route), colour, width);
    }

    QList<QLineF> legsNotIn(const std::vector<int>& route, const std::vector<int>& other) const
    {
        QList<QLineF> lines;
        for (const int leg : differingLegs(m_problem, view(route), view(other)))
            addLeg(lines, route[leg], route[(leg + 1) % route.size()]);
        return lines;
    }

    double spacing() const { return std::sqrt(m_bounds.width() * m_bounds.height() / double(m_visible + 1)); }
    double lineWidth() const { return m_visible > 2'500 ? 1 : std::clamp(spacing() / 16, 1.3, 2.2); }

    void addLeg(QList<QLineF>& lines, int from, int to) const
    {
        if (m_followsRoads)
            m_frame.addPath(lines, m_problem.travel->path(from, to));
        else
            m_frame.addLine(lines, m_cities[from], m_cities[to]);
    }

    /// On the screen, legs of less than a pixel are merged.
    QList<QLineF> legsOf(std::span<const int> route) const
    {
        const double finest = m_canvas.isExport ? 0 : 1.5;
        QList<QLineF> lines;
        QPointF from = m_cities[route.front()];
        for (int leg = 1; leg <= m_problem.legCount(); ++leg) {
            const QPointF to = m_cities[route[leg % route.size()]];
            if (m_followsRoads)
                addLeg(lines, route[leg - 1], route[leg % route.size()]);
            else if ((to - from).manhattanLength() >= finest || leg == m_problem.legCount())
                m_frame.addLine(lines, std::exchange(from, to), to);
        }
        return lines;
    }

    /// A large tour that is still random would take seconds to draw, and be one blot.
    void drawLines(QList<QLineF> lines, const QColor& colour, double width)
    {
        const double mostInk = m_canvas.isExport ? 4e6 : 5e5 / width;
        double ink = 0;
        for (const QLineF& line : lines) {
            if (QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1).intersects(m_bounds))
                ink += std::min(std::abs(line.dx()) + std::abs(line.dy()), m_bounds.width());
        }
        if (const auto stride = qsizetype(ink / mostInk) + 1; stride > 1) {
            for (qsizetype kept = 0; kept * stride < lines.size(); ++kept)
                lines[kept] = lines[kept * stride];
            lines.resize(lines.size() / stride);
            m_stride = std::max(m_stride, stride);
        }
        m_canvas.lines(lines, m_bounds, colour, width);
    }

    void drawGraticule()
    {
        const double degrees = m_frame.mapping.window.height();
        const double step = degrees > 90 ? 30 : degrees > 25 ? 10 : degrees > 3 ? 1 : 0;
        const double top = m_frame.toPixels({0, 90}).y();
        const double bottom = m_frame.toPixels({0, -90}).y();
        QList<QLineF> lines;
        for (int index = 0; step > 0 && index * step < 360; ++index) {
            const QPointF node = m_frame.pixelOf({index * step - 180, index * step - 90});
            lines.append({node.x(), top, node.x(), bottom});
            if (index * step <= 180)
                lines.append({m_bounds.left(), node.y(), m_bounds.right(), node.y()});
        }
        m_canvas.lines(lines, m_bounds, mixed(m_theme.card, m_theme.grid, 0.6), 1);
    }

    void drawOthers(const Ragged<Host, int>& routes)
    {
        constexpr i64 most = 12;
        for (i64 other = 0; other < std::ssize(routes.ends); other += (std::ssize(routes.ends) - 1) / most + 1)
            drawLines(legsOf(rowOf(routes, other)), withAlpha(m_theme.muted, 0.18), 1);
    }

    /// An edge that half of the tours use is the most disputed.
    void drawDisputed(const std::vector<DisputedEdge>& edges)
    {
        std::array<QList<QLineF>, 4> levels;
        for (const DisputedEdge& edge : edges) {
            const double doubt = 1 - std::abs(2 * edge.share - 1);
            addLeg(levels[doubt > 0 ? int(std::min(doubt * 4, 3.0)) : 0], edge.from, edge.to);
        }
        for (int level = 0; level < int(levels.size()); ++level)
            drawLines(levels[level], withAlpha(m_theme.muted, 0.16 + 0.12 * level), 1);
    }

    void drawChanges(const std::vector<int>& route, const std::vector<int>& before)
    {
        if (const QList<QLineF> lines = legsNotIn(route, before); lines.size() < 3'000)
            drawLines(lines, mixed(m_theme.card, runColour(), 0.35), 3 * lineWidth() + 2);
    }

    void drawCities()
    {
        const double radius = std::clamp(spacing() / 14, 1.2, 3.5);
        for (const QPointF city : m_visible <= 2'500 ? m_cities : QList<QPointF>()) {
            if (m_bounds.contains(city))
                m_canvas.dot(city, radius, m_theme.text);
        }
        if (m_canvas.scene.editor || m_visible <= 2'500)
            std::ranges::copy_if(m_cities, std::back_inserter(m_canvas.targets),
                                 [&](QPointF city) { return m_bounds.contains(city); });
        for (const auto& stop : {m_problem.start, m_problem.end}) {
            if (stop && m_bounds.contains(m_cities[*stop])) {
                m_canvas.dot(m_cities[*stop], radius + 4, m_theme.text);
                m_canvas.dot(m_cities[*stop], radius + 2, m_theme.card);
                if (stop == m_problem.start)
                    m_canvas.dot(m_cities[*stop], radius, m_theme.text);
            }
        }
    }

    bool isCrossed(const QRectF& box) const
    {
        return std::ranges::any_of(m_legs, [&](const QLineF& leg) {
            const auto meets = [&](QPointF from, QPointF to) {
                return leg.intersects({from, to}, nullptr) == QLineF::BoundedIntersection;
            };
            return std::max(leg.x1(), leg.x2()) >= box.left() && std::min(leg.x1(), leg.x2()) <= box.right() &&
                   (meets(box.topLeft(), box.bottomRight()) || meets(box.topRight(), box.bottomLeft()));
        });
    }

    /// Beside its city, on a side where it hides no other name and no city, and if possible no leg.
    std::optional<QRectF> placeForName(QPointF city, double width, const QList<QRectF>& taken, double gap) const
    {
        std::optional<QRectF> fallback;
        const double left = -gap - width;
        for (const QPointF offset : {QPointF(gap, -6),
                                     {left, -6},
                                     {-width / 2, -11 - gap},
                                     {-width / 2, gap - 1},
                                     {gap - 3, -9 - gap},
                                     {gap - 3, gap - 3},
                                     {left + 3, -9 - gap},
                                     {left + 3, gap - 3}}) {
            const QRectF box(city + offset, QSizeF(width, 12));
            if (!m_bounds.contains(box) ||
                std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
                continue;
            if (!isCrossed(box))
                return box;
            fallback = fallback.value_or(box);
        }
        return m_visible <= 60 ? fallback : std::nullopt;
    }

    void drawNames(QList<QRectF> taken)
    {
        const double gap = taken.isEmpty() ? 7 : 12;
        for (const QPointF city : m_visible <= 1'000 ? m_cities : QList<QPointF>()) {
            if (m_bounds.contains(city))
                taken.append({city - QPointF(2, 2), QSizeF(4, 4)});
        }
        for (int city = 0; city < m_problem.size() && !taken.isEmpty(); ++city) {
            if (!m_bounds.contains(m_cities[city]))
                continue;
            const QString name = shortened(QString::fromStdString(m_problem.names[city]).simplified(), 24);
            // Measuring each would cost more than drawing the few that fit.
            if (!placeForName(m_cities[city], 4.5 * double(name.size()), taken, gap))
                continue;
            if (const auto box = placeForName(m_cities[city], Canvas::widthOf(name, 10) + 2, taken, gap)) {
                m_canvas.painter.fillRect(*box, m_theme.card);
                m_canvas.text(box->center(), Qt::AlignCenter, name, m_theme.muted, 10);
                taken.append(box->adjusted(-6, -2, 6, 2));
            }
        }
    }

    void drawCaption(const Snapshot* snapshot)
    {
        QStringList parts{counted(m_problem.size(), "stop")};
        const std::optional<int> member = snapshot ? m_canvas.scene.member() : std::nullopt;
        const QString length = formatNumber(member     ? snapshot->members[*member].score
                                            : snapshot ? snapshot->best
                                                       : NAN);
        if (snapshot)
            parts << (m_problem.unit.empty() ? "length " + length : length + " " + m_problem.unit.c_str())
                  << "generation " + formatNumber(double(snapshot->generation));
        if (m_canvas.scene.editor)
            parts << "editing";
        if (member)
            parts << QString("member %1, whose strong legs are not the champion's").arg(*member + 1);
        else if (snapshot && m_canvas.isOn(showDisputed) && !snapshot->as<TourSnapshot>().disputedEdges.empty())
            parts << "other tours use the grey edges";
        if (m_stride > 1)
            parts << QString("one edge in %1 is drawn").arg(m_stride);
        if (m_problem.arePlacesEstimated)
            parts << "positions estimated from the costs";
        m_canvas.caption(parts);
    }

    void describeCity(const Snapshot* snapshot)
    {
        if (!m_canvas.state.pointer)
            return;
        const auto away = [pointer = *m_canvas.state.pointer](QPointF city) {
            return (city - pointer).manhattanLength();
        };
        const auto nearest = std::ranges::min_element(m_cities, {}, away);
        if (away(*nearest) > cityReach)
            return;
        const int city = int(nearest - m_cities.begin());
        QStringList rows{(m_problem.names.empty() ? "City " : "") + QString::fromStdString(m_problem.nameOf(city))};
        if (snapshot)
            rows << QString("Stop %1 of the route").arg(std::ranges::find(m_route, city) - m_route.begin() + 1);
        m_canvas.ring(*nearest, 7);
        m_canvas.pointed.stop = city;
        m_canvas.focusAtPointer = m_canvas.scene.editor ? m_canvas.scene.focus : m_canvas.scene.focus.onPart(city);
        if (!m_canvas.scene.editor)
            rows << "Right-click to start or end here";
        m_canvas.tooltip(rows);
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const TourProblem& m_problem;
    MapFrame m_frame;
    QRectF m_bounds;
    bool m_followsRoads;
    QList<QPointF> m_cities;
    std::vector<int> m_route; ///< The one that is drawn.
    QList<QLineF> m_legs;
    qsizetype m_visible = 0;
    qsizetype m_stride = 1;
};

bool isTextbook(const RunData& run)
{
    return run.settings.contains("local_search") && run.settings.at("local_search") == "false";
}

void paintTour(Canvas& canvas)
{
    const Scene& scene = canvas.scene;
    if (const TourDraft* draft = draftOf(scene))
        TourPainter(canvas, draft->outline()).paint(nullptr, nullptr);
    else
        TourPainter(canvas, scene.run->problem.as<TourProblem>()).paint(scene.snapshot(), scene.previousSnapshot());
}

}

void paintTourThumbnail(Canvas& canvas, int member)
{
    TourPainter(canvas, canvas.scene.run->problem.as<TourProblem>(), true)
        .paintMember(canvas.scene.snapshot()->as<TourSnapshot>(), member);
}

ViewKind tourView()
{
    return {
        .name = "tour",
        .title = "Tour",
        .paint = paintTour,
        .options = {{showChanges, always, nullptr, true},
                    {showOthers, isTextbook, nullptr, true},
                    {showDisputed, [](const RunData& run) { return run.problem.as<TourProblem>().size() <= 20'000; },
                     nullptr, true},
                    {showNames, [](const RunData& run) { return !run.problem.as<TourProblem>().travel; }},
                    {showNumbers, [](const RunData& run) { return !run.problem.as<TourProblem>().records.empty(); }}},
        .isEditable = true,
        .fillMenu = fillStopMenu};
}

}
