#pragma once

#include "gpu/core/places.h"

#include <QLineF>
#include <QRectF>
#include <optional>

namespace evoscope {

/// How near the pointer must be to a city, in pixels.
inline constexpr double cityReach = 12;

/// Lays a problem's places flat. Longitudes are cut where there are no cities, and shrunk to suit the latitude.
class Projection {
public:
    Projection(const std::vector<Point>& places, bool isGeographic);

    QPointF project(Point place) const;
    Point unproject(QPointF point) const;
    QRectF bounds() const { return m_bounds; }

    /// The distance after which a map of the earth repeats; 0 in the plane.
    double period() const { return m_isGeographic ? 360 * m_shrink : 0; }
    double seam() const { return m_seam * m_shrink; }

private:
    bool m_isGeographic;
    double m_seam = -180;
    double m_shrink = 1;
    QRectF m_bounds;
};

}
