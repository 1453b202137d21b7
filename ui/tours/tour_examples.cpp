#include "ui/tours/tour_ui.h"

#include <QRandomGenerator>
#include <numbers>

namespace evoscope {
namespace {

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
        sketch.curve([&](double t) { return QPointF(width * std::cos(Sketch::turn * t), std::sin(Sketch::turn * t)); },
                     theme.grid, 1);
    for (const double y : {-0.5, 0.0, 0.5})
        sketch.path({{-1.7 * std::sqrt(1 - y * y), y}, {1.7 * std::sqrt(1 - y * y), y}}, theme.grid, 1);
    static const QList<QPointF> tour = sampleTour(36, 9, true);
    sketch.path(tour, theme.accent(), 2);
    sketch.dots(tour, 2.2, theme.text);
}

void paintTangle(Sketch& sketch, const Theme& theme)
{
    sketch.path(sampleTour(18, 0, false), withAlpha(theme.muted, 0.35), 1);
    sketch.path(sampleTour(18, 1, false), theme.accent(), 2);
    sketch.dots(sampleTour(18, 0, false), 2.5, theme.text);
}

void paintMaze(Sketch& sketch, const Theme& theme)
{
    static const QList<QPointF> tour = sampleTour(320, 7, false);
    sketch.path(tour, theme.accent(), 1.3);
}

}

std::vector<Example> tourExamples()
{
    const Settings textbook{{"local_search", "false"}, {"population", "400"},     {"tournament", "4"},
                            {"crossover_rate", "0.6"}, {"inversion_rate", "0.4"}, {"patience", "100"}};
    return {
        {"Round the world", "The shortest way through the cities of the time zones.", paintGlobe, 5, "world"},
        {"Untangle a tour", "The textbook genetic algorithm, with no local search.", paintTangle, 20, "random:50", "ga",
         textbook},
        {"Two thousand cities", "A population argues its way to a near-perfect tour.", paintMaze, 20, "random:2000"}};
}

}
