#include "gpu/bodies/tracing/kinematics.h"

#include <algorithm>

namespace evoscope::bodies {
namespace {

Quaternion quaternionAt(const Exprs& positions, int first)
{
    return {positions[first], {positions[first + 1], positions[first + 2], positions[first + 3]}};
}

/// `spin` is in the turned frame.
void turn(Exprs& positions, int first, const Vec3& spin, const Expr& seconds)
{
    const Expr speed = squareRoot(maximum(dot(spin, spin), 1e-20));
    const Expr half = speed * seconds * 0.5;
    const Quaternion turned =
        quaternionAt(positions, first).normalised() * Quaternion{cosine(half), spin * (sine(half) / speed)};
    positions[first] = turned.w;
    std::copy(turned.v.begin(), turned.v.end(), positions.begin() + first + 1);
}

}

template <class Number>
Kinematics::Kinematics(const ModelOf<Number>& model, const Exprs& positions) : links(model.links.size())
{
    std::vector<bool> turns(model.links.size());
    for (std::size_t index = 1; index < links.size(); ++index) {
        const LinkOf<Number>& link = model.links[index];
        Pose& pose = links[index] = links[link.parent].then(link.position, link.orientation);
        turns[index] = turns[link.parent];
        if (!turns[index])
            pose = {pose.place(), {}, pose.rotation};

        for (const JointOf<Number>& joint : link.joints) {
            int at = joint.position;
            const Expr travel = positions[at] - model.defaultPositions[at];
            const Vec3 axis = pose.rotation * Vec3(joint.axis);
            if (joint.kind == Joint::Kind::Slide) {
                Vec3& moved = turns[index] ? pose.offset : pose.origin;
                moved = moved + axis * travel;
                motions.push_back({{}, axis});
                continue;
            }
            if (joint.kind == Joint::Kind::Free) {
                pose = {{positions[at], positions[at + 1], positions[at + 2]}};
                for (const Vec3& direction : pose.rotation.axes)
                    motions.push_back({{}, direction});
                at += 3;
            }
            const Vec3 lever = joint.kind == Joint::Kind::Free ? Vec3() : Vec3(joint.anchor);
            const Vec3 anchor = pose.offset + pose.rotation * lever;
            if (joint.kind == Joint::Kind::Hinge) {
                pose.rotation = pose.rotation * rotationAbout(joint.axis, travel);
                motions.push_back({axis, cross(anchor, axis)});
            } else {
                pose.rotation = pose.rotation * quaternionAt(positions, at).matrix();
                for (const Vec3& direction : pose.rotation.axes)
                    motions.push_back({direction, cross(anchor, direction)});
            }
            pose.offset = anchor - pose.rotation * lever;
            turns[index] = true;
        }
    }
}

template Kinematics::Kinematics(const Model&, const Exprs&);
template Kinematics::Kinematics(const ModelOf<Expr>&, const Exprs&);

Exprs integratePositions(const TracedModel& model, Exprs positions, const Exprs& velocities, const Expr& seconds)
{
    for (const LinkOf<Expr>& link : model.links) {
        for (const JointOf<Expr>& joint : link.joints) {
            const int straight = joint.dofCount() == 1 ? 1 : joint.dofCount() - 3;
            for (int part = 0; part < straight; ++part)
                positions[joint.position + part] += velocities[joint.dof + part] * seconds;
            if (const int at = joint.dof + straight; joint.dofCount() > 1)
                turn(positions, joint.position + straight, {velocities[at], velocities[at + 1], velocities[at + 2]},
                     seconds);
        }
    }
    return positions;
}

Exprs ratesOfDisplacement(const TracedModel& model, const Exprs& displacements, Exprs velocities)
{
    for (const LinkOf<Expr>& link : model.links) {
        for (const JointOf<Expr>& joint : link.joints) {
            if (joint.dofCount() == 1)
                continue;
            const int at = joint.dof + joint.dofCount() - 3;
            const Vec3 turned(displacements[at], displacements[at + 1], displacements[at + 2]);
            const Vec3 spin(velocities[at], velocities[at + 1], velocities[at + 2]);
            std::ranges::copy(spin + cross(turned, spin * 0.5 + cross(turned, spin) * (1.0 / 12)),
                              velocities.begin() + at);
        }
    }
    return velocities;
}

}
