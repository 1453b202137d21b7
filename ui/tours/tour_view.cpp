#include "ui/labels.h"
#include "ui/numbers.h"
#include "ui/tours/projection.h"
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
    TourPainter(Canvas& canvas, const TourProblem& problem)
        : m_canvas(canvas), m_theme(canvas.theme), m_problem(problem),
          m_projection(canvas.scene.run->problem.as<TourProblem>()), m_bounds(canvas.area.adjusted(4, 0, -4, -22))
    {
        canvas.mapEvenly(m_bounds.adjusted(12, 10, -12, -10), m_projection.bounds()); // Room for the outermost names.
        m_mapping = canvas.mapping.value_or(Mapping());
        m_cities.reserve(problem.size());
        for (const Point& place : problem.places)
            m_cities.append(toPixels(m_projection.project(place)));
        m_visible = std::ranges::count_if(m_cities, [&](QPointF city) { return m_bounds.contains(city); });
        m_period = m_projection.period() * m_mapping.pixels.width() / m_mapping.window.width();
        if (m_period > 0) {
            const double seam = toPixels({m_projection.seam(), 0}).x();
            m_bounds.setLeft(std::max(m_bounds.left(), seam));
            m_bounds.setRight(std::min(m_bounds.right(), seam + m_period));
        }
    }

    void paint(const Snapshot* snapshot, const Snapshot* previous)
    {
        if (m_problem.isGeographic)
            drawGraticule();
        if (snapshot) {
            if (m_canvas.isOn(showOthers))
                drawOthers(snapshot->as<TourSnapshot>().otherRoutes);
            if (m_canvas.isOn(showDisputed))
                drawDisputed(snapshot->as<TourSnapshot>().disputedEdges);
            drawLines(legsOf(snapshot->as<TourSnapshot>().route), m_theme.seriesColour(m_canvas.scene.run->colour),
                      lineWidth());
            if (previous && m_canvas.isOn(showChanges))
                drawChanges(snapshot->as<TourSnapshot>().route, previous->as<TourSnapshot>().route);
        }
        if (const TourDraft* draft = draftOf(m_canvas.scene))
            drawLines(legsOf(draft->route()), m_theme.seriesColour(m_canvas.scene.run->colour), lineWidth());
        drawCities();
        if (m_canvas.isOn(showNames) && !m_problem.names.empty())
            drawNames();
        drawCaption(snapshot);
        describeCity(snapshot);
    }

private:
    QPointF toPixels(QPointF point) const { return m_mapping.toPixels(point.x(), point.y()); }
    double spacing() const { return std::sqrt(m_bounds.width() * m_bounds.height() / double(m_visible + 1)); }
    double lineWidth() const { return m_visible > 2'500 ? 1 : std::clamp(spacing() / 16, 1.3, 2.2); }

    /// A leg that is shorter the other way round the earth leaves at one side and enters at the other.
    void addLeg(QList<QLineF>& lines, QPointF from, QPointF to) const
    {
        const double across = to.x() - from.x();
        if (m_period == 0 || std::abs(across) <= m_period / 2) {
            lines.append({from, to});
            return;
        }
        const QPointF lap(std::copysign(m_period, across), 0);
        lines.append({from, to - lap});
        lines.append({from + lap, to});
    }

    /// On the screen, legs of less than a pixel are merged.
    QList<QLineF> legsOf(std::span<const int> route) const
    {
        const double finest = m_canvas.isExport ? 0 : 1.5;
        QList<QLineF> lines;
        QPointF from = m_cities[route.front()];
        for (int leg = 1; leg <= m_problem.legCount(); ++leg) {
            const QPointF to = m_cities[route[leg % route.size()]];
            if ((to - from).manhattanLength() >= finest || leg == m_problem.legCount())
                addLeg(lines, std::exchange(from, to), to);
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
        const double degrees = m_mapping.window.height();
        const double step = degrees > 90 ? 30 : degrees > 25 ? 10 : degrees > 3 ? 1 : 0;
        const double top = toPixels({0, 90}).y();
        const double bottom = toPixels({0, -90}).y();
        QList<QLineF> lines;
        for (int index = 0; step > 0 && index * step < 360; ++index) {
            const QPointF node = toPixels(m_projection.project({index * step - 180, index * step - 90}));
            lines.append({node.x(), top, node.x(), bottom});
            if (index * step <= 180)
                lines.append({m_bounds.left(), node.y(), m_bounds.right(), node.y()});
        }
        m_canvas.lines(lines, m_bounds, mixed(m_theme.card, m_theme.grid, 0.6), 1);
    }

    void drawOthers(const Ragged<Host, int>& routes)
    {
        for (i64 other = 0; other < i64(routes.ends.size()); ++other)
            drawLines(legsOf(rowOf(routes, other)), withAlpha(m_theme.muted, 0.18), 1);
    }

    /// An edge that half of the tours use is the most disputed.
    void drawDisputed(const std::vector<DisputedEdge>& edges)
    {
        std::array<QList<QLineF>, 4> levels;
        for (const DisputedEdge& edge : edges) {
            const double doubt = 1 - std::abs(2 * edge.share - 1);
            addLeg(levels[doubt > 0 ? int(std::min(doubt * 4, 3.0)) : 0], m_cities[edge.from], m_cities[edge.to]);
        }
        for (int level = 0; level < int(levels.size()); ++level)
            drawLines(levels[level], withAlpha(m_theme.series[2], 0.14 + 0.13 * level),
                      m_visible > 2'500 ? 1 : lineWidth() + level * 0.8);
    }

    void drawChanges(const std::vector<int>& route, const std::vector<int>& before)
    {
        std::vector<int> next(before.size(), -1);
        for (int leg = 0; leg < m_problem.legCount(); ++leg)
            next[before[leg]] = before[(leg + 1) % before.size()];
        QList<QLineF> lines;
        for (int leg = 0; leg < m_problem.legCount(); ++leg) {
            const int from = route[leg];
            const int to = route[(leg + 1) % route.size()];
            if (next[from] != to && next[to] != from)
                addLeg(lines, m_cities[from], m_cities[to]);
        }
        if (lines.size() < 3'000)
            drawLines(lines, m_theme.seriesColour(m_canvas.scene.run->colour + 1), lineWidth() + 0.6);
    }

    void drawCities()
    {
        const double radius = std::clamp(spacing() / 14, 1.2, 3.5);
        for (const QPointF city : m_visible <= 2'500 ? m_cities : QList<QPointF>()) {
            if (m_bounds.contains(city))
                m_canvas.dot(city, radius, m_theme.text);
        }
        for (const auto& stop : {m_problem.start, m_problem.end}) {
            if (stop && m_bounds.contains(m_cities[*stop])) {
                m_canvas.dot(m_cities[*stop], radius + 4, m_theme.text);
                m_canvas.dot(m_cities[*stop], radius + 2, stop == m_problem.start ? m_theme.series[2] : m_theme.card);
            }
        }
    }

    /// Where they hide neither each other nor a city.
    void drawNames()
    {
        QList<QRectF> taken;
        for (const QPointF city : m_visible <= 1'000 ? m_cities : QList<QPointF>()) {
            if (m_bounds.contains(city))
                taken.append({city - QPointF(2, 2), QSizeF(4, 4)});
        }
        for (int city = 0; city < m_problem.size() && !taken.isEmpty(); ++city) {
            if (!m_bounds.contains(m_cities[city]))
                continue;
            const QString name = shortened(QString::fromStdString(m_problem.names[city]).simplified(), 24);
            const auto isFree = [&](const QRectF& box) {
                return m_bounds.contains(box) &&
                       std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); });
            };
            for (const bool isRight : {true, false}) {
                const auto boxOf = [&](double width) {
                    return QRectF(m_cities[city] + QPointF(isRight ? 5 : -5 - width, -8), QSizeF(width, 16));
                };
                if (!isFree(boxOf(5 * double(name.size()))))
                    continue; // Measuring each would cost more than drawing the few that fit.
                const double length = Canvas::widthOf(name, 10) + 2;
                const QRectF box = boxOf(length);
                if (!isFree(box))
                    continue;
                m_canvas.painter.fillRect(
                    QRectF(m_cities[city] + QPointF(isRight ? 6 : -6 - length, -5), QSizeF(length, 10)),
                    withAlpha(m_theme.card, 0.75));
                m_canvas.text(m_cities[city] + QPointF(isRight ? 7 : -7, 0),
                              Qt::AlignVCenter | (isRight ? Qt::AlignLeft : Qt::AlignRight), name, m_theme.muted, 10);
                taken.append(box.adjusted(-6, -2, 6, 2));
                break;
            }
        }
    }

    void drawCaption(const Snapshot* snapshot)
    {
        QStringList parts{formatNumber(m_problem.size()) + (m_problem.size() == 1 ? " stop" : " stops")};
        if (snapshot)
            parts << (m_problem.unit.empty() ? "length " + formatNumber(snapshot->best)
                                             : formatNumber(snapshot->best) + " " + m_problem.unit.c_str())
                  << "generation " + formatNumber(double(snapshot->generation));
        if (m_canvas.scene.editor)
            parts << "editing";
        if (snapshot && m_canvas.isOn(showDisputed) && !snapshot->as<TourSnapshot>().disputedEdges.empty())
            parts << "green edges are disputed";
        if (m_stride > 1)
            parts << QString("one edge in %1 is drawn").arg(m_stride);
        if (m_problem.arePlacesEstimated)
            parts << "positions estimated from the costs";
        m_canvas.text(m_canvas.area.bottomLeft() + QPointF(12, -8), Qt::AlignLeft | Qt::AlignBottom,
                      Canvas::elided(parts.join("  ·  "), m_canvas.area.width() - 24), m_theme.muted);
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
            rows << QString("Stop %1 of the route")
                        .arg(std::ranges::find(snapshot->as<TourSnapshot>().route, city) -
                             snapshot->as<TourSnapshot>().route.begin() + 1);
        m_canvas.dot(*nearest, 5, m_theme.series[1]);
        m_canvas.tooltip(rows);
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const TourProblem& m_problem;
    Projection m_projection;
    QRectF m_bounds;
    Mapping m_mapping;
    QList<QPointF> m_cities;
    qsizetype m_visible = 0;
    double m_period = 0; ///< In pixels.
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

ViewKind tourView()
{
    return {
        .name = "tour",
        .title = "Tour",
        .paint = paintTour,
        .options = {{showChanges,
                     [](const RunData& run) {
                         return run.state == RunState::Running || run.state == RunState::Paused;
                     }},
                    {showOthers, isTextbook},
                    {showDisputed, [](const RunData& run) { return run.problem.as<TourProblem>().size() <= 20'000; }},
                    {showNames, [](const RunData&) { return true; }}},
        .isEditable = true};
}

}
