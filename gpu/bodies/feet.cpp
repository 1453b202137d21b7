#include "gpu/bodies/feet.h"

#include "gpu/core/measures.h"

namespace evoscope::bodies {
namespace {

constexpr double outOfReach = 1e30;

/// From its centre, along a direction that is given in its own frame.
Expr reachOf(const Geom& geom, const Expr& x, const Expr& y, const Expr& z)
{
    const auto [a, b, c] = geom.size;
    switch (geom.shape) {
    case Geom::Shape::Capsule:
        return a + b * absolute(z);
    case Geom::Shape::Cylinder:
        return a * squareRoot(x * x + y * y) + b * absolute(z);
    case Geom::Shape::Ellipsoid:
        return squareRoot(a * a * x * x + b * b * y * y + c * c * z * z);
    case Geom::Shape::Box:
        return a * absolute(x) + b * absolute(y) + c * absolute(z);
    default:
        return a;
    }
}

}

Expr clearanceOf(const Model& model, const Kinematics& kinematics, int link)
{
    Expr clearance = outOfReach;
    const Geom* ground = model.ground();
    if (!ground || !ground->collides || model.links[link].lastDof < 0)
        return clearance;
    const Pose plane = kinematics.of(*ground);
    const Vec3& up = plane.rotation.axes[2];
    for (const Geom& geom : model.geoms) {
        if (geom.link != link || !geom.collides)
            continue;
        const Pose pose = kinematics.of(geom);
        const auto& [x, y, z] = pose.rotation.axes;
        clearance =
            minimum(clearance, dot(up, pose.place() - plane.place()) -
                                   reachOf(geom, dot(up, x), dot(up, y), dot(up, z)) - (geom.margin + ground->margin));
    }
    return clearance;
}

std::vector<double> clearancesOf(const Model& model, std::span<const float> positions)
{
    const Kinematics kinematics(model, Exprs(positions.begin(), positions.end()));
    std::vector<double> clearances(model.links.size());
    for (int link = 0; double& clearance : clearances) {
        clearance = clearanceOf(model, kinematics, link++).value();
        clearance = clearance < outOfReach ? clearance : INFINITY;
    }
    return clearances;
}

std::vector<int> findFeet(const Model& model, int torso, std::span<const float> positions)
{
    const std::vector<double> clearances = clearancesOf(model, positions);
    std::vector<bool> carriesMore(model.links.size());
    std::vector<int> feet;
    for (auto link = int(model.links.size()) - 1; link > 0; --link) { // Children follow their parents.
        const bool canTouch = clearances[link] < outOfReach;
        if (canTouch && !carriesMore[link] && link != torso && model.links[link].root == model.links[torso].root)
            feet.push_back(link);
        if (canTouch || carriesMore[link])
            carriesMore[model.links[link].parent] = true;
    }
    std::ranges::stable_sort(feet, {}, [&](int link) { return clearances[link]; });
    if (feet.empty())
        return feet;

    // Hands and heads end limbs too, but are nearer to the torso's height than to that of the lowest foot.
    const double lowest = clearances[feet.front()];
    const double ofTorso = clearances[torso] < outOfReach ? clearances[torso] : lowest;
    std::erase_if(feet, [&](int link) { return clearances[link] > lowest + std::max((ofTorso - lowest) / 2, 0.05); });
    feet.resize(std::min<std::size_t>(feet.size(), VarietyMeasures::most));
    std::ranges::sort(feet);
    return feet;
}

}
