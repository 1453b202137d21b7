#include "ui/maps/projection.h"

#include "ui/history.h"

#include <numbers>

namespace evoscope {
namespace {

double wrapped(double longitude, double seam)
{
    return longitude - 360 * std::floor((longitude - seam) / 360);
}

/// The middle of the widest stretch of longitude without a city; the date line if the cities go all round.
double seamOf(const std::vector<Point>& places)
{
    std::array<bool, 360> isTaken{};
    for (const Point& place : places)
        isTaken[std::clamp(int(wrapped(place.x, 0)), 0, 359)] = true;
    int widest = 60;
    double seam = -180;
    for (int degree = 0, gap = 0; degree < 720; ++degree) {
        gap = isTaken[degree % 360] ? 0 : gap + 1;
        if (gap > widest) {
            widest = gap;
            seam = wrapped(degree + 1 - gap / 2.0, -360);
        }
    }
    return seam;
}

}

Projection::Projection(const std::vector<Point>& places, bool isGeographic) : m_isGeographic(isGeographic)
{
    Range across;
    Range up;
    if (m_isGeographic)
        m_seam = seamOf(places);
    for (const Point& place : places) {
        across.include(project(place).x());
        up.include(place.y);
    }
    if (m_isGeographic)
        m_shrink = std::max(std::cos((up.low + up.high) / 2 * std::numbers::pi / 180), 0.1);
    m_bounds = {across.low * m_shrink, up.low, across.width() * m_shrink, up.width()};
}

QPointF Projection::project(Point place) const
{
    return {m_isGeographic ? wrapped(place.x, m_seam) * m_shrink : place.x, place.y};
}

Point Projection::unproject(QPointF point) const
{
    if (!m_isGeographic)
        return {point.x(), point.y()};
    return {wrapped(point.x() / m_shrink, -180), std::clamp(point.y(), -90.0, 90.0)};
}

}
