#pragma once

#include "ui/plots/canvas.h"

#include <numbers>

namespace evoscope {

/// For the small emblems of examples. It draws in a box from -1 to 1 upwards, and about -1.7 to 1.7 across.
class Sketch {
public:
    static constexpr double turn = 2 * std::numbers::pi;

    explicit Sketch(Canvas& canvas)
        : m_canvas(canvas), m_scale(std::min(canvas.area.height() / 2, canvas.area.width() / 3.5))
    {
    }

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

    /// `pointAt` is given numbers from 0 to 1.
    void curve(const std::function<QPointF(double)>& pointAt, const QColor& colour, double width)
    {
        QList<QPointF> points;
        for (int step = 0; step <= 48; ++step)
            points.append(pointAt(step / 48.0));
        path(points, colour, width);
    }

private:
    QPointF at(QPointF point) const { return m_canvas.area.center() + QPointF(point.x(), -point.y()) * m_scale; }

    Canvas& m_canvas;
    double m_scale;
};

}
