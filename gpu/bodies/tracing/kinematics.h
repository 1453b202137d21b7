#pragma once

#include "gpu/bodies/tracing/algebra.h"
#include "gpu/bodies/tracing/limbs.h"

namespace evoscope::bodies {

/// Something's place is `origin + offset`. Links that turn together share an origin, which travels with them, and the
/// dynamics use only offsets. That keeps single precision accurate however far a body has walked.
struct Pose {
    Vec3 origin;
    Vec3 offset;
    Mat3 rotation = Mat3::identity();

    Vec3 place() const { return origin + offset; }

    Pose then(const Vec3& position, const auto& orientation) const
    {
        return {origin, offset + rotation * position, rotation * rotationOf(orientation)};
    }
};

struct Kinematics {
    std::vector<Pose> links;
    std::vector<Spatial> motions; ///< Of each degree of freedom, at unit speed.

    template <class Number>
    Kinematics(const ModelOf<Number>& model, const Exprs& positions);

    Pose of(const auto& geom) const { return links[geom.link].then(geom.position, geom.orientation); }
};

/// Where `positions` are after `seconds` at these velocities.
Exprs integratePositions(const TracedModel& model, Exprs positions, const Exprs& velocities, const Expr& seconds);

/// How fast the displacements from a step's start change. Turns do not commute, so theirs is not the velocity itself
/// (Munthe-Kaas, 1999).
Exprs ratesOfDisplacement(const TracedModel& model, const Exprs& displacements, Exprs velocities);

}
