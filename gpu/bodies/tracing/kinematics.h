#pragma once

#include "gpu/bodies/model.h"
#include "gpu/bodies/tracing/algebra.h"

namespace evoscope::bodies {

/// Something's place is `origin + offset`. Links that turn together share an origin, which travels with them, and the
/// dynamics use only offsets. That keeps single precision accurate however far a body has walked.
struct Pose {
    Vec3 origin;
    Vec3 offset;
    Mat3 rotation = Mat3::identity();

    Vec3 place() const { return origin + offset; }

    Pose then(const Triple& position, const Orientation& orientation) const
    {
        return {origin, offset + rotation * Vec3(position), rotation * rotationOf(orientation)};
    }
};

struct Kinematics {
    std::vector<Pose> links;
    std::vector<Spatial> motions; ///< Of each degree of freedom, at unit speed.

    Kinematics(const Model& model, const Exprs& positions);

    Pose of(const Geom& geom) const { return links[geom.link].then(geom.position, geom.orientation); }
};

/// Where `positions` are after `seconds` at these velocities.
Exprs integratePositions(const Model& model, Exprs positions, const Exprs& velocities, const Expr& seconds);

/// How fast the displacements from a step's start change. Turns do not commute, so theirs is not the velocity itself
/// (Munthe-Kaas, 1999).
Exprs ratesOfDisplacement(const Model& model, const Exprs& displacements, Exprs velocities);

}
