#include "gpu/bodies/tracing/dynamics.h"

#include <algorithm>
#include <numbers>

namespace evoscope::bodies {
namespace {

/// v times its transpose, and times k. Its two halves are the same symbols.
Mat3 outerProduct(const Vec3& v, const Expr& k)
{
    Mat3 product;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column <= row; ++column)
            product.axes[row][column] = product.axes[column][row] = v[row] * k * v[column];
    }
    return product;
}

/// Most limbs have two equal moments, and then only the axis of the third is needed.
Inertia inertiaOf(const LinkOf<Expr>& link, const Pose& frame, const Expr& factor)
{
    const auto& [a, b, c] = link.inertia;
    const Expr middle = clamped(c, minimum(a, b), maximum(a, b));
    const Expr mass = link.mass * factor;
    const Vec3 moment = frame.offset * mass;
    Mat3 rotational = outerProduct(frame.offset, -mass);
    for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        rotational.axes[axis][axis] =
            moment[next] * frame.offset[next] + moment[last] * frame.offset[last] + middle * factor;
    }
    for (int axis = 0; axis < 3; ++axis) {
        const Expr excess =
            Expr::fold([](double own, double usual) { return std::abs(own - usual) > 1e-9 * usual ? own - usual : 0; },
                       link.inertia[axis], middle);
        rotational = rotational + outerProduct(frame.rotation.axes[axis], excess * factor);
    }
    return {mass, moment, rotational};
}

/// On the box that has the link's inertia. A body in a fluid has one lane.
Spatial fluidForce(const TracedModel& model, const LinkOf<Expr>& link, const Pose& frame, const Spatial& velocity)
{
    if (link.mass.value() <= 0 || link.lastDof < 0)
        return {};
    const double total = (link.inertia[0] + link.inertia[1] + link.inertia[2]).value();
    Triple half{};
    for (int axis = 0; axis < 3; ++axis)
        half[axis] = std::sqrt(1.5 * std::max(total - 2 * link.inertia[axis].value(), 1e-15) / link.mass.value());
    const double radius = (half[0] + half[1] + half[2]) / 3;
    const double viscous = std::numbers::pi * model.viscosity * radius;

    Spatial drag;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3& direction = frame.rotation.axes[axis];
        const double b = half[(axis + 1) % 3];
        const double c = half[(axis + 2) % 3];
        const Expr speed = dot(direction, velocity.velocityAt(frame.offset) - model.wind);
        const Expr spin = dot(direction, velocity.angular);
        const double turning = 0.5 * model.density * half[axis] * (std::pow(b, 4) + std::pow(c, 4));
        drag = drag - Spatial{direction * (spin * (8 * viscous * radius * radius + turning * absolute(spin))),
                              direction * (speed * (6 * viscous + 2 * model.density * b * c * absolute(speed)))};
    }
    return {drag.angular + cross(frame.offset, drag.linear), drag.linear};
}

/// By composite rigid bodies.
Triangle massMatrix(const TracedModel& model, const Kinematics& kinematics, std::vector<Inertia> composite)
{
    for (std::size_t link = composite.size() - 1; link > 0; --link)
        composite[model.links[link].parent] = composite[model.links[link].parent] + composite[link];
    Triangle mass;
    for (int dof = 0; dof < std::ssize(model.dofs); ++dof) {
        Exprs& row = mass.emplace_back(dof + 1);
        const Spatial force = composite[model.dofs[dof].link] * kinematics.motions[dof];
        for (int other = dof; other >= 0; other = model.dofs[other].parent)
            row[other] = dot(kinematics.motions[other], force);
        row[dof] += model.dofs[dof].armature;
    }
    return mass;
}

/// Those of gravity, the fluid and the motion itself, by recursive Newton-Euler.
Exprs forcesOfMotion(const TracedModel& model, const Kinematics& kinematics, const std::vector<Inertia>& inertias,
                     const Exprs& speeds)
{
    const std::size_t count = model.links.size();
    std::vector<Spatial> velocities(count), accelerations(count), forces(count);
    accelerations[0].linear = Vec3(model.gravity) * -1;
    for (std::size_t index = 1; index < count; ++index) {
        const LinkOf<Expr>& link = model.links[index];
        Spatial& velocity = velocities[index] = velocities[link.parent];
        Spatial& acceleration = accelerations[index] = accelerations[link.parent];
        for (const JointOf<Expr>& joint : link.joints) {
            const int together = std::min(joint.dofCount(), 3); // The axes of a ball turn as one.
            for (int first = joint.dof; first < joint.dof + joint.dofCount(); first += together) {
                Spatial relative;
                for (int dof = first; dof < first + together; ++dof)
                    relative = relative + kinematics.motions[dof] * speeds[dof];
                acceleration = acceleration + crossMotion(velocity, relative);
                velocity = velocity + relative;
            }
        }
        forces[index] =
            inertias[index] * acceleration + crossForce(velocity, inertias[index] * velocity) -
            fluidForce(model, link, kinematics.links[index].then(link.centre, link.principalAxes), velocity);
    }
    for (std::size_t link = count - 1; link > 0; --link)
        forces[model.links[link].parent] = forces[model.links[link].parent] + forces[link];
    Exprs onDofs;
    for (const DofOf<Expr>& dof : model.dofs)
        onDofs.push_back(-dot(kinematics.motions[onDofs.size()], forces[dof.link]));
    return onDofs;
}

/// A force at its limit no longer changes with the speed.
void saturate(Expr& force, Expr& damping, const IntervalOf<Expr>& range)
{
    damping = select(both(isLess(range.low, force), isLess(force, range.high)), damping, 0);
    force = clamped(force, range.low, range.high);
}

}

Dynamics::Dynamics(const TracedModel& model, const Kinematics& kinematics, const Exprs& positions,
                   const Exprs& velocities, const Exprs& controls, const Factors& factors)
    : motorDamping(model.dofs.size())
{
    for (std::size_t index = 0; const LinkOf<Expr>& link : model.links) {
        inertias.push_back(
            inertiaOf(link, kinematics.links[index].then(link.centre, link.principalAxes), factors.masses[index]));
        ++index;
    }
    mass = massMatrix(model, kinematics, inertias);
    force = forcesOfMotion(model, kinematics, inertias, velocities);

    Exprs driven(force.size());
    for (std::size_t index = 0; const MotorOf<Expr>& motor : model.motors) {
        Expr effort = motor.gain * controls[index] + motor.bias[0] +
                      motor.bias[1] * motor.gear * positions[motor.position] +
                      motor.bias[2] * motor.gear * velocities[motor.dof];
        Expr slope = -motor.bias[2] * motor.gear;
        if (motor.forceRange)
            saturate(effort, slope, *motor.forceRange);
        const Expr leverage = motor.gear * factors.strengths[index++];
        driven[motor.dof] += effort * leverage;
        motorDamping[motor.dof] += slope * leverage;
    }
    for (const LinkOf<Expr>& link : model.links) {
        for (const JointOf<Expr>& joint : link.joints) {
            if (joint.forceRange)
                saturate(driven[joint.dof], motorDamping[joint.dof], *joint.forceRange);
            force[joint.dof] +=
                driven[joint.dof] - joint.stiffness * (positions[joint.position] - joint.springPosition);
        }
    }
    for (std::size_t dof = 0; dof < force.size(); ++dof)
        force[dof] -= model.dofs[dof].damping * velocities[dof];
}

}
