#pragma once

#include <QPainter>

#include <span>

namespace evoscope {

/// A line with round ends.
struct Capsule {
    QLineF line;
    double width;
    QColor colour;
};

double distanceTo(const QLineF& line, QPointF point);

/// Fills them in order, within `area`. For hundreds of them, it is many times faster than a wide pen.
void drawCapsules(QPainter& painter, QRectF area, std::span<const Capsule> capsules);

}
