#include "gpu/bodies/placed_geoms.h"

#include "gpu/bodies/tracing/kinematics.h"

namespace evoscope::bodies {
namespace {

Triple knownValueOf(const Vec3& vector)
{
    return {vector[0].value(), vector[1].value(), vector[2].value()};
}

Placement placementOf(const Pose& pose)
{
    const auto& [x, y, z] = pose.rotation.axes;
    return {knownValueOf(pose.place()), {knownValueOf(x), knownValueOf(y), knownValueOf(z)}};
}

}

Placements placementsOf(const Model& model, std::span<const float> positions)
{
    const Kinematics kinematics(model, Exprs(positions.begin(), positions.end()));
    Placements placed;
    for (const Pose& link : kinematics.links)
        placed.links.push_back(placementOf(link));
    for (const Geom& geom : model.geoms)
        placed.geoms.push_back(placementOf(kinematics.of(geom)));
    return placed;
}

}
