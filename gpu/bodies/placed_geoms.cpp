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

/// From its centre, along a direction that is given in its own frame.
double reachOf(const Geom& geom, const Triple& along)
{
    const auto [a, b, c] = geom.size;
    const auto [x, y, z] = along;
    switch (geom.shape) {
    case Geom::Shape::Capsule:
        return a + b * std::abs(z);
    case Geom::Shape::Cylinder:
        return a * std::hypot(x, y) + b * std::abs(z);
    case Geom::Shape::Ellipsoid:
        return std::hypot(a * x, b * y, c * z);
    case Geom::Shape::Box:
        return a * std::abs(x) + b * std::abs(y) + c * std::abs(z);
    default:
        return a;
    }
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

std::vector<double> clearancesOf(const Model& model, const Placements& placed)
{
    std::vector<double> clearances(model.links.size(), INFINITY);
    const Geom* ground = model.ground();
    if (!ground || !ground->collides)
        return clearances;
    const Placement& plane = placed.geoms[ground - model.geoms.data()];
    const auto upwards = [&](const Triple& vector) { return dot(plane.axes[2], Vec3(vector)).value(); };
    for (std::size_t index = 0; const Geom& geom : model.geoms) {
        const auto& [centre, axes] = placed.geoms[index++];
        const double reach = reachOf(geom, {upwards(axes[0]), upwards(axes[1]), upwards(axes[2])});
        if (geom.collides && model.links[geom.link].lastDof >= 0)
            clearances[geom.link] = std::min(clearances[geom.link], upwards(centre) - upwards(plane.centre) - reach -
                                                                        geom.margin - ground->margin);
    }
    return clearances;
}

}
