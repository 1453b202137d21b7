#pragma once

#include "gpu/bodies/placed_geoms.h"
#include "ui/bodies/camera.h"

namespace evoscope {

/// A geom in the world, as it is to be painted.
struct Solid {
    bodies::Geom::Shape shape;
    QVector3D centre;
    std::array<QVector3D, 3> axes;
    QVector3D half; ///< Along its axes. For a sphere or a capsule, of the point or the line that `radius` surrounds.
    float radius;
    QColor colour;

    Solid(const bodies::Geom& geom, const bodies::Placement& placed, QVector3D shift);

    float reach() const { return half.length() + radius; }
    QVector3D at(QVector3D local) const
    {
        return centre + axes[0] * local.x() + axes[1] * local.y() + axes[2] * local.z();
    }
};

/// A plane, whose third axis is its normal.
struct Ground {
    QVector3D origin;
    std::array<QVector3D, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    float heightOf(QVector3D point) const { return QVector3D::dotProduct(point - origin, axes[2]); }
};

/// Checkered, with distances marked along its first axis. It fades away from `near`.
void drawGround(Canvas& canvas, const Camera& camera, const Ground& ground, QVector3D near, float reach);

void drawShadows(Canvas& canvas, const Camera& camera, const Ground& ground, const std::vector<Solid>& solids,
                 double darkness);

/// Shaded, from the back to the front. `isPlain` trades the finish for speed, as a crowd must.
void drawSolids(Canvas& canvas, const Camera& camera, std::vector<Solid> solids, bool isPlain);

/// That part of it which lies in the canvas's area. Qt's SVG writer ignores clipping.
void fillPolygon(Canvas& canvas, const QPolygonF& polygon, const QColor& colour, bool coversSeams = false);

}
