#pragma once

#include "gpu/bodies/model.h"
#include "ui/plots/canvas.h"

#include <QVector3D>

namespace evoscope {

inline QVector3D vectorOf(const bodies::Triple& triple)
{
    return {float(triple[0]), float(triple[1]), float(triple[2])};
}

/// Looks at a target in perspective, with z upwards. The user turns it by dragging, and zooms with the wheel.
class Camera {
public:
    /// It shows `reach` around the target, and at first looks across `heading`, which is in radians from the x axis.
    Camera(Canvas& canvas, QRectF room, QVector3D target, float reach, float heading)
        : m_centre(room.center()), m_target(target)
    {
        // The view's window holds the user's turns in its centre, and the zoom in its size.
        const QRectF window = canvas.zoom.value_or(QRectF(-2, -1, 4, 2));
        canvas.mapping = Mapping{.pixels = room, .window = window, .isOrbit = true};
        const double around = heading - 1.05 + window.center().x();
        const double above = std::clamp(0.3 + window.center().y(), 0.03, 1.5);
        m_back = QVector3D(float(std::cos(above) * std::cos(around)), float(std::cos(above) * std::sin(around)),
                           float(std::sin(above)));
        m_right = QVector3D::crossProduct({0, 0, 1}, m_back).normalized();
        m_up = QVector3D::crossProduct(m_back, m_right);
        m_distance = 3.5f * reach * float(std::clamp(window.width() / 4, 0.3, 30.0));
        m_focalLength = 1.75 * std::min(room.height(), room.width() / 1.3);
    }

    QVector3D eye() const { return m_target + m_back * m_distance; }
    float distance() const { return m_distance; }
    float depthOf(QVector3D point) const { return m_distance - QVector3D::dotProduct(point - m_target, m_back); }

    /// Nothing else may be projected.
    bool isAhead(QVector3D point, float radius = 0) const { return depthOf(point) - radius > 0.1f * m_distance; }

    /// Pixels for each unit of length, at that point.
    double scaleAt(QVector3D point) const { return m_focalLength / depthOf(point); }

    QPointF project(QVector3D point) const { return m_centre + across(point - m_target) * scaleAt(point); }

    /// A direction as it lies on the screen.
    QPointF across(QVector3D direction) const
    {
        return {QVector3D::dotProduct(direction, m_right), -QVector3D::dotProduct(direction, m_up)};
    }

    /// Towards a light that is above the viewer's left shoulder.
    QVector3D light() const { return (QVector3D(0, 0, 1.6f) - 0.55f * m_right + 0.45f * m_back).normalized(); }

private:
    QPointF m_centre;
    QVector3D m_target;
    QVector3D m_right, m_up, m_back;
    float m_distance;
    double m_focalLength;
};

}
