#include "ui/panels/illustrations.h"

#include <QRandomGenerator>
#include <numbers>

namespace evoscope {
namespace {

/// Draws in a box from -1 to 1 upwards, and about -1.7 to 1.7 across.
class Sketch {
public:
    explicit Sketch(Canvas& canvas)
        : m_canvas(canvas), m_scale(std::min(canvas.area.height() / 2, canvas.area.width() / 3.5))
    {
    }

    QPointF at(QPointF point) const { return m_canvas.area.center() + QPointF(point.x(), -point.y()) * m_scale; }

    void path(const QList<QPointF>& points, const QColor& colour, double width)
    {
        QList<QLineF> lines;
        for (qsizetype i = 1; i < points.size(); ++i)
            lines.append({at(points[i - 1]), at(points[i])});
        m_canvas.lines(lines, m_canvas.area.adjusted(-8, -8, 8, 8), colour, width);
    }

    void dots(const QList<QPointF>& points, double radius, const QColor& colour)
    {
        for (const QPointF point : points)
            m_canvas.dot(at(point), radius, colour);
    }

    void curve(const std::function<QPointF(double)>& pointAt, const QColor& colour, double width)
    {
        QList<QPointF> points;
        for (int step = 0; step <= 48; ++step)
            points.append(pointAt(step / 48.0));
        path(points, colour, width);
    }

private:
    Canvas& m_canvas;
    double m_scale;
};

constexpr double turn = 2 * std::numbers::pi;

/// Random points, joined in order and then untangled by up to `passes` rounds of 2-opt.
QList<QPointF> sampleTour(int count, int passes, bool isOval)
{
    QRandomGenerator random(count);
    QList<QPointF> tour;
    while (tour.size() < count) {
        const QPointF point(2 * random.generateDouble() - 1, 2 * random.generateDouble() - 1);
        if (!isOval || QPointF::dotProduct(point, point) < 0.85)
            tour.append({1.7 * point.x(), point.y()});
    }
    const auto gap = [&](int a, int b) {
        return std::hypot(tour[a].x() - tour[b % count].x(), tour[a].y() - tour[b % count].y());
    };
    for (int pass = 0; pass < passes; ++pass) {
        for (int i = 0; i < count; ++i) {
            for (int j = i + 2; j < count; ++j) {
                if (gap(i, j) + gap(i + 1, j + 1) < gap(i, i + 1) + gap(j, j + 1))
                    std::reverse(tour.begin() + i + 1, tour.begin() + j + 1);
            }
        }
    }
    return tour << tour.front();
}

void paintGlobe(Sketch& sketch, const Theme& theme)
{
    for (const double width : {1.7, 1.13, 0.45})
        sketch.curve([&](double t) { return QPointF(width * std::cos(turn * t), std::sin(turn * t)); }, theme.grid, 1);
    for (const double y : {-0.5, 0.0, 0.5})
        sketch.path({{-1.7 * std::sqrt(1 - y * y), y}, {1.7 * std::sqrt(1 - y * y), y}}, theme.grid, 1);
    static const QList<QPointF> tour = sampleTour(36, 9, true);
    sketch.path(tour, theme.accent(), 2);
    sketch.dots(tour, 2.2, theme.text);
}

void paintNetwork(Sketch& sketch, const Theme& theme)
{
    const QList<QPointF> neurons{{-1.4, 0.6}, {-1.4, -0.6}, {-0.2, 0.85}, {0.2, -0.75}, {1.4, 0}};
    constexpr std::array<std::array<int, 3>, 7> links{
        {{0, 2, 3}, {1, 2, -2}, {0, 3, -1}, {1, 3, 2}, {2, 4, 3}, {3, 4, -3}, {1, 4, 1}}};
    for (const auto& [from, to, weight] : links)
        sketch.path({neurons[from], neurons[to]}, theme.series[weight < 0], std::abs(weight));
    sketch.dots(neurons, 8, theme.text);
    sketch.dots(neurons, 6.5, theme.card);
}

void paintCart(Sketch& sketch, const Theme& theme, bool hasTwoPoles)
{
    sketch.path({{-1.6, -0.9}, {1.6, -0.9}}, theme.grid, 3);
    sketch.path({{-0.3, -0.68}, {0.3, -0.68}}, theme.accent(), 16);
    sketch.path({{0, -0.6}, {0.28, 0.92}}, theme.series[1], 5);
    if (hasTwoPoles)
        sketch.path({{0, -0.6}, {-0.24, 0.02}}, theme.series[2], 5);
    sketch.dots({{0, -0.6}}, 3, theme.text);
}

}

void paintIllustration(Canvas& canvas, Illustration illustration)
{
    Sketch sketch(canvas);
    const Theme& theme = canvas.theme;
    switch (illustration) {
    case Illustration::Globe:
        paintGlobe(sketch, theme);
        break;
    case Illustration::Tangle:
        sketch.path(sampleTour(18, 0, false), withAlpha(theme.muted, 0.35), 1);
        sketch.path(sampleTour(18, 1, false), theme.accent(), 2);
        sketch.dots(sampleTour(18, 0, false), 2.5, theme.text);
        break;
    case Illustration::Maze: {
        static const QList<QPointF> tour = sampleTour(320, 7, false);
        sketch.path(tour, theme.accent(), 1.3);
        break;
    }
    case Illustration::Network:
        paintNetwork(sketch, theme);
        break;
    case Illustration::Pole:
    case Illustration::TwoPoles:
        paintCart(sketch, theme, illustration == Illustration::TwoPoles);
        break;
    case Illustration::Pendulum:
        sketch.curve([](double t) { return QPointF(std::cos(turn * t), std::sin(turn * t)) * 0.9; }, theme.grid, 1.5);
        for (const double angle : {-0.6, -0.1, 0.5, 1.15})
            sketch.path({{0, 0}, QPointF(std::cos(angle), std::sin(angle)) * 0.9},
                        withAlpha(theme.series[1], (angle + 0.85) / 2), 6);
        sketch.dots({{0, 0}}, 4, theme.text);
        break;
    case Illustration::Hill:
        sketch.curve([](double t) { return QPointF(3.2 * t - 1.6, 0.7 * std::sin(5.4 * t - 3.6) - 0.15); }, theme.muted,
                     2);
        sketch.path({{0.28, -0.28}, {0.52, -0.02}}, theme.accent(), 12);
        sketch.path({{1.42, 0.55}, {1.42, 1}, {1.68, 0.88}, {1.42, 0.78}}, theme.series[1], 2);
        break;
    }
}

}
