#include "gpu/bodies/tracing/collisions.h"

namespace evoscope::bodies {
namespace {

/// MuJoCo's choice of tangents matters, because its cone of friction is a pyramid.
std::array<Vec3, 3> axesAround(const Vec3& normal, const Vec3& lead)
{
    const Vec3 tangent = normalised(lead - normal * dot(normal, lead));
    return {normal, tangent, cross(normal, tangent)};
}

std::array<Vec3, 3> axesAround(const Vec3& normal)
{
    const Expr isUsual = isLess(absolute(normal[1]), 0.5);
    return axesAround(normal, {0, select(isUsual, 1, 0), select(isUsual, 0, 1)});
}

/// Of a sphere at `offset` from `origin`. The end of a capsule has an `axis`, which its first tangent follows.
PossibleContact sphereOnPlane(const Pose& plane, const Vec3& origin, const Vec3& offset, const Expr& radius,
                              double margin, const std::optional<Vec3>& axis = {})
{
    const Vec3 normal = plane.rotation.axes[2];
    const Expr distance = dot(normal, origin - plane.place()) + dot(normal, offset) - radius;
    return {isLess(distance, margin), [=] {
                const std::array<Vec3, 3> usual = axesAround(normal);
                return Contact{distance, offset - normal * (radius + 0.5 * distance),
                               axis ? axesAround(normal, *axis + usual[2] * 1e-12) : usual}; // It may stand upright.
            }};
}

std::vector<PossibleContact> contactsWithPlane(const Pose& plane, const GeomOf<Expr>& geom, const Pose& pose,
                                               double margin)
{
    if (geom.shape == Geom::Shape::Sphere)
        return {sphereOnPlane(plane, pose.origin, pose.offset, geom.size[0], margin)};
    std::vector<PossibleContact> contacts;
    if (geom.shape == Geom::Shape::Capsule) {
        const Vec3& axis = pose.rotation.axes[2];
        for (const Expr& end : {geom.size[1], -geom.size[1]})
            contacts.push_back(sphereOnPlane(plane, pose.origin, pose.offset + axis * end, geom.size[0], margin, axis));
        return contacts;
    }
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int axis) { return corner >> axis & 1 ? geom.size[axis] : -geom.size[axis]; };
        const Vec3 outward = pose.rotation * Vec3(side(0), side(1), side(2));
        PossibleContact& contact =
            contacts.emplace_back(sphereOnPlane(plane, pose.origin, pose.offset + outward, 0, margin));
        contact.isTouching = both(contact.isTouching, isLess(dot(plane.rotation.axes[2], outward), 0));
    }
    return contacts;
}

/// Of spheres and capsules: the nearest points of their axes.
PossibleContact contactOfLimbs(const GeomOf<Expr>& first, const Pose& a, const GeomOf<Expr>& second, const Pose& b,
                               double margin)
{
    const auto halfLength = [](const GeomOf<Expr>& geom) {
        return geom.shape == Geom::Shape::Capsule ? geom.size[1] : 0;
    };
    const auto within = [&](const GeomOf<Expr>& geom, const Expr& along) {
        return halfLength(geom).is(0) ? 0 : clamped(along, -halfLength(geom), halfLength(geom));
    };
    const Vec3& u = a.rotation.axes[2];
    const Vec3& v = b.rotation.axes[2];
    const Vec3 apart = (b.origin - a.origin) + (b.offset - a.offset);
    const Expr cosine = dot(u, v);
    const Expr nearestOfLines = (dot(u, apart) - cosine * dot(v, apart)) / maximum(1 - cosine * cosine, 1e-6);
    const Expr alongSecond = within(second, cosine * within(first, nearestOfLines) - dot(v, apart));
    const Expr alongFirst = within(first, dot(u, apart) + cosine * alongSecond);

    const Vec3 gap = apart + v * alongSecond - u * alongFirst;
    const Expr radii = first.size[0] + second.size[0];
    return {isLess(dot(gap, gap), (radii + margin) * (radii + margin)), [=, radius = second.size[0]] {
                const Expr distance = squareRoot(maximum(dot(gap, gap), 1e-30)) - radii;
                const Vec3 normal = normalised(gap);
                return Contact{distance, b.offset + v * alongSecond - normal * (radius + 0.5 * distance),
                               axesAround(normal)};
            }};
}

}

bool canCollide(Geom::Shape first, Geom::Shape second)
{
    using enum Geom::Shape;
    return second == Sphere || second == Capsule || (first == Plane && second == Box);
}

std::vector<PossibleContact> contactsOf(const TracedModel& model, const Kinematics& kinematics,
                                        const PairOf<Expr>& pair)
{
    const GeomOf<Expr>& first = model.geoms[pair.first];
    const GeomOf<Expr>& second = model.geoms[pair.second];
    if (first.shape == Geom::Shape::Plane)
        return contactsWithPlane(kinematics.of(first), second, kinematics.of(second), pair.softness.margin);
    return {contactOfLimbs(first, kinematics.of(first), second, kinematics.of(second), pair.softness.margin)};
}

}
