#include "gpu/bodies/tracing/constraints.h"

#include <algorithm>

namespace evoscope::bodies {
namespace {

Expr impedanceAt(const SoftnessOf<Expr>& softness, const Expr& depth)
{
    if (softness.width <= 0 || softness.nearImpedance == softness.farImpedance)
        return (softness.nearImpedance + softness.farImpedance) / 2;
    const auto rise = [&](const Expr& x, double length) {
        Expr y = x * std::pow(length, 1 - softness.power);
        for (int factor = 1; factor < softness.power; ++factor)
            y = y * x;
        return y;
    };
    const Expr x = clamped(depth / softness.width, 0, 1);
    const Expr share =
        select(isLess(x, softness.midpoint), rise(x, softness.midpoint), 1 - rise(1 - x, 1 - softness.midpoint));
    return softness.nearImpedance + share * (softness.farImpedance - softness.nearImpedance);
}

/// Sums that only some branches add to. One that none adds to stays what it was, and so folds.
class BranchedSums {
public:
    BranchedSums(Trace& trace, const Exprs& initial) : m_trace(trace), m_initial(initial), m_sums(initial.size()) {}

    /// Before the branches, for each sum that they will add to.
    void open(std::size_t index)
    {
        if (!m_sums[index])
            m_sums[index] = m_trace.variable(m_initial[index]);
    }

    void add(std::size_t index, const Expr& term) const
    {
        if (const auto& sum = m_sums[index]; sum && !term.is(0))
            sum->add(term);
    }

    Exprs totals() const
    {
        Exprs all = m_initial;
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (const auto& sum = m_sums[index])
                all[index] = sum->get();
        }
        return all;
    }

private:
    Trace& m_trace;
    Exprs m_initial;
    std::vector<std::optional<Trace::Variable>> m_sums;
};

}

Constraints::Constraints(Trace& trace, const TracedModel& model, const Kinematics& kinematics, const Exprs& positions,
                         const Exprs& velocities, const Expr& frictionFactor)
    : m_trace(trace), m_model(model), m_kinematics(kinematics), m_velocities(velocities)
{
    for (const LinkOf<Expr>& link : model.links) {
        for (const JointOf<Expr>& joint : link.joints)
            addLimit(joint, positions[joint.position]);
    }
    for (const PairOf<Expr>& pair : model.pairs) {
        for (const PossibleContact& possible : contactsOf(model, kinematics, pair))
            addContact(pair, possible, frictionFactor);
    }
    for (const Constraint& constraint : m_constraints) {
        const Trace::Variable isNew = trace.carried(1);
        trace.when(constraint.isPresent, [&] {
            for (const Row& row : constraint.rows)
                row.activity.set(maximum(row.activity.get(), isNew.get()));
        });
        isNew.set(select(constraint.isPresent, 0, 1));
    }
}

void Constraints::addLimit(const JointOf<Expr>& joint, const Expr& position)
{
    if (!joint.range)
        return;
    const Expr above = position - joint.range->low;
    const Expr below = joint.range->high - position;
    Constraint& limit = m_constraints.emplace_back(Constraint{isLess(minimum(above, below), joint.limit.margin)});
    m_trace.when(limit.isPresent, [&] {
        limit.axes.push_back({Exprs(m_velocities.size())});
        limit.axes[0].jacobian[joint.dof] = select(isLess(above, below), 1, -1);
        limit.rows.push_back({0, 0, 1, m_trace.carried(1)});
        complete(limit, joint.limit, minimum(above, below), joint.limit.inverseMass);
    });
}

void Constraints::addContact(const PairOf<Expr>& pair, const PossibleContact& possible, const Expr& frictionFactor)
{
    m_trace.when(possible.isTouching, [&] {
        const Contact contact = possible.describe();
        Constraint& added = m_constraints.emplace_back(
            Constraint{.isPresent = possible.isTouching, .pair = &pair, .offset = contact.offset});
        const int firstLink = m_model.geoms[pair.first].link;
        const int secondLink = m_model.geoms[pair.second].link;
        const Vec3 fromFirst =
            contact.offset + (m_kinematics.links[secondLink].origin - m_kinematics.links[firstLink].origin);

        // The joints that move both geoms do not move them apart.
        std::vector<Vec3> speeds(m_velocities.size());
        for (int first = m_model.links[firstLink].lastDof, second = m_model.links[secondLink].lastDof;
             first != second;) {
            int& dof = second > first ? second : first;
            speeds[dof] = dof == second ? m_kinematics.motions[dof].velocityAt(contact.offset)
                                        : m_kinematics.motions[dof].velocityAt(fromFirst) * -1;
            dof = m_model.dofs[dof].parent;
        }
        const auto axisAlong = [&](const Vec3& direction) {
            Axis axis{.direction = direction};
            for (const Vec3& speed : speeds)
                axis.jacobian.push_back(dot(direction, speed));
            return axis;
        };
        added.axes.push_back(axisAlong(contact.axes[0]));
        if (pair.friction == 0) {
            added.rows.push_back({0, 0, 1, m_trace.carried(1)});
            complete(added, pair.softness, contact.distance, pair.softness.inverseMass);
            return;
        }
        const Expr friction = pair.friction * frictionFactor;
        for (const Vec3& tangent : {contact.axes[1], contact.axes[2]}) {
            const Axis axis = axisAlong(tangent * friction);
            if (std::ranges::all_of(axis.jacobian, [](const Expr& entry) { return entry.is(0); })) {
                added.rows.push_back({0, 0, 2, m_trace.carried(1)});
                continue;
            }
            for (const double side : {1, -1})
                added.rows.push_back({int(added.axes.size()), side, 1, m_trace.carried(1)});
            added.axes.push_back(axis);
        }
        const Expr square = friction * friction;
        complete(added, pair.softness, contact.distance,
                 (1 + square) * square * (2 * pair.softness.inverseMass / m_model.impedanceRatio));
    });
}

void Constraints::complete(Constraint& constraint, const SoftnessOf<Expr>& softness, const Expr& distance,
                           const Expr& inverseMass)
{
    const Expr depth = softness.margin - distance;
    const Expr impedance = impedanceAt(softness, depth);
    constraint.weight = select(constraint.isPresent, impedance / ((1 - impedance) * inverseMass), 0);
    for (Axis& axis : constraint.axes)
        axis.reference = -softness.damping * dot(axis.jacobian, m_velocities);
    constraint.axes[0].reference += softness.stiffness * impedance * depth;
}

/// One for each row. A row pushes while its residual is negative.
Exprs Constraints::residualsOf(const Constraint& constraint, const Exprs& accelerations)
{
    const auto along = [&](int axis) {
        return dot(constraint.axes[axis].jacobian, accelerations) - constraint.axes[axis].reference;
    };
    Exprs residuals;
    for (const Row& row : constraint.rows)
        residuals.push_back(along(0) + row.side * along(row.axis));
    return residuals;
}

/// Changing every row that is wrong usually settles in a round or two, but can cycle. Changing only the first cannot
/// (Murty, 1974). Returns whether any has changed.
Expr Constraints::updateActiveSet(const Exprs& accelerations, const Expr& isCautious) const
{
    const Expr caution = select(isCautious, 1, 0);
    const Trace::Variable wrongRows = m_trace.variable(0);
    for (const Constraint& constraint : m_constraints) {
        m_trace.when(constraint.isPresent, [&] {
            const Exprs residuals = residualsOf(constraint, accelerations);
            for (std::size_t index = 0; const Row& row : constraint.rows) {
                const Expr change =
                    select(constraint.isPresent, select(isLess(residuals[index++], 0), 1, 0) - row.activity.get(), 0);
                row.activity.add(change * clamped(1 - caution * wrongRows.get(), 0, 1));
                wrongRows.add(change * change);
            }
        });
    }
    return isLess(0, sumOfLanes(wrongRows.get(), m_model.laneCount()));
}

/// Each active row adds to the mass matrix and to the force.
Exprs Constraints::solveActiveSet(const Dynamics& dynamics) const
{
    const auto dofsOf = [](const Constraint& constraint) {
        std::vector<int> dofs;
        for (int dof = 0; dof < std::ssize(constraint.axes[0].jacobian); ++dof) {
            if (std::ranges::any_of(constraint.axes, [&](const Axis& axis) { return !axis.jacobian[dof].is(0); }))
                dofs.push_back(dof);
        }
        return dofs;
    };
    BranchedSums force(m_trace, dynamics.force);
    std::vector<BranchedSums> mass;
    for (const Exprs& row : dynamics.mass)
        mass.emplace_back(m_trace, row);
    for (const Constraint& constraint : m_constraints) {
        const std::vector<int> dofs = dofsOf(constraint);
        for (std::size_t row = 0; row < dofs.size(); ++row) {
            force.open(dofs[row]);
            for (std::size_t column = 0; column <= row; ++column)
                mass[dofs[row]].open(dofs[column]);
        }
    }

    for (const Constraint& constraint : m_constraints) {
        m_trace.when(constraint.isPresent, [&] {
            const std::vector<Axis>& axes = constraint.axes;
            std::vector<Exprs> weights(axes.size(), Exprs(axes.size())); // Between each two axes.
            for (const Row& row : constraint.rows) {
                const Expr weight = row.activity.get() * (constraint.weight * row.multiplicity);
                weights[0][0] += weight;
                weights[row.axis][row.axis] += weight * (row.side * row.side);
                weights[row.axis][0] = weights[0][row.axis] += weight * row.side;
            }
            const auto across = [&](const auto& part) {
                Exprs parts;
                for (const Axis& axis : axes)
                    parts.push_back(part(axis));
                return parts;
            };
            const auto columnOf = [&](int dof) { return across([&](const Axis& axis) { return axis.jacobian[dof]; }); };
            const std::vector<int> dofs = dofsOf(constraint);
            for (std::size_t row = 0; row < dofs.size(); ++row) {
                Exprs weighted;
                for (const Exprs& ofAxis : weights)
                    weighted.push_back(dot(ofAxis, columnOf(dofs[row])));
                force.add(dofs[row], dot(weighted, across([](const Axis& axis) { return axis.reference; })));
                for (std::size_t column = 0; column <= row; ++column)
                    mass[dofs[row]].add(dofs[column], dot(weighted, columnOf(dofs[column])));
            }
        });
    }
    Triangle matrix;
    for (const BranchedSums& row : mass)
        matrix.push_back(row.totals());
    return bodies::solve(matrix, force.totals(), m_model.trunkDofs, m_model.laneCount());
}

void Constraints::solve(const Dynamics& dynamics, const Variables& accelerations) const
{
    constexpr int boldRounds = 5;
    constexpr int mostRounds = 40;
    m_trace.repeat(mostRounds, [&](const Expr& round) {
        assign(accelerations, solveActiveSet(dynamics));
        m_trace.breakUnless(updateActiveSet(valuesOf(accelerations), isLess(boldRounds - 1.5, round)));
    });
}

std::vector<Spatial> Constraints::contactForces(const Dynamics& dynamics, const Exprs& accelerations) const
{
    const std::vector<Pose>& poses = m_kinematics.links;
    std::vector<Inertia> trees(poses.size());
    std::vector<Variables> sums;
    for (std::size_t link = 0; link < poses.size(); ++link) {
        const int root = m_model.links[link].root;
        const Inertia& own = dynamics.inertias[link];
        trees[root] =
            trees[root] + Inertia{own.mass, own.moment + (poses[link].origin - poses[root].origin) * own.mass};
        sums.push_back(variablesOf(m_trace, Exprs(6)));
    }
    for (Inertia& tree : trees) {
        tree.mass = sumOfLanes(tree.mass, m_model.laneCount());
        for (Expr& part : tree.moment)
            part = sumOfLanes(part, m_model.laneCount());
    }
    for (const Constraint& contact : m_constraints) {
        m_trace.when(contact.pair ? contact.isPresent : 0, [&] {
            const Exprs residuals = residualsOf(contact, accelerations);
            Vec3 force;
            for (std::size_t index = 0; const Row& row : contact.rows)
                force = force - (contact.axes[0].direction + contact.axes[row.axis].direction * row.side) *
                                    (row.activity.get() * residuals[index++] * contact.weight * row.multiplicity);
            const int second = m_model.geoms[contact.pair->second].link;
            for (const int link : {m_model.geoms[contact.pair->first].link, second}) {
                const int root = m_model.links[link].root;
                const Vec3 lever = contact.offset + (poses[second].origin - poses[root].origin) -
                                   trees[root].moment * (1 / maximum(trees[root].mass, 1e-15));
                const Vec3 felt = force * (link == second ? 1 : -1);
                for (int axis = 0; axis < 3; ++axis) {
                    sums[link][axis].add(cross(lever, felt)[axis]);
                    sums[link][3 + axis].add(felt[axis]);
                }
            }
        });
    }
    std::vector<Spatial> forces;
    forces.reserve(sums.size());
    for (const Variables& sum : sums) {
        const int lanes = std::ssize(forces) < m_model.trunkLinks ? m_model.laneCount() : 1;
        const auto part = [&](int index) { return sumOfLanes(sum[index].get(), lanes); };
        forces.push_back({{part(0), part(1), part(2)}, {part(3), part(4), part(5)}});
    }
    return forces;
}

}
