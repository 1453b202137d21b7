#pragma once

#include "gpu/routes/travel.h"
#include "ui/maps/projection.h"
#include "ui/plots/canvas.h"

namespace evoscope {

/// Where places lie on a canvas.
class MapFrame {
public:
    /// Fits the projection's places, or the zoom, into `bounds` less the margins.
    MapFrame(Canvas& canvas, const Projection& projection, QRectF bounds, QMarginsF margins);

    QPointF toPixels(QPointF projected) const { return mapping.toPixels(projected.x(), projected.y()); }
    QPointF pixelOf(Point place) const { return toPixels(projection.project(place)); }

    /// A line that is shorter the other way round the earth leaves at one side and enters at the other.
    void addLine(QList<QLineF>& lines, QPointF from, QPointF to) const;

    /// On the screen, steps of less than a pixel are merged.
    void addPath(QList<QLineF>& lines, const std::vector<Point>& path) const;

    /// Streets, water and parks if `travel` has them, and otherwise any coastlines.
    void drawGround(const Travel* travel) const;

    /// The scale and the credit. `unit` is that of a plane's coordinates.
    void drawLegend(const Travel* travel, const std::string& unit) const;

    Canvas& canvas;
    const Projection projection;
    QRectF bounds;
    Mapping mapping;

private:
    double m_period = 0; ///< In pixels.
};

}
