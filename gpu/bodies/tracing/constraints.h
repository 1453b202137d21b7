#pragma once

#include "gpu/bodies/tracing/collisions.h"
#include "gpu/bodies/tracing/dynamics.h"
#include "gpu/bodies/tracing/trace.h"

namespace evoscope::bodies {

/// The limits and contacts of one instant, in the soft model of MuJoCo's "Computation" chapter.
class Constraints {
public:
    Constraints(Trace& trace, const TracedModel& model, const Kinematics& kinematics, const Exprs& positions,
                const Exprs& velocities, const Expr& frictionFactor);

    /// It starts from the rows that were active at the instant before.
    void solve(const Dynamics& dynamics, const Variables& accelerations) const;

    /// After solve(): the torque about its tree's centre of mass, and the force, that contacts put on each link.
    std::vector<Spatial> contactForces(const Dynamics& dynamics, const Exprs& accelerations) const;

private:
    /// A direction in which a constraint resists: its normal, or a tangent times the friction.
    struct Axis {
        Exprs jacobian;
        Expr reference; ///< The acceleration that it aims at.
        Vec3 direction;
    };

    /// A one-sided spring along the normal plus `side` times another axis: an edge of the pyramid of friction.
    struct Row {
        int axis;
        double side;
        double multiplicity;      ///< In a planar model, two edges coincide.
        Trace::Variable activity; ///< 1 or 0. A GPU needs fewer instructions for numbers than for stored conditions.
    };

    struct Constraint {
        Expr isPresent;
        std::vector<Axis> axes;
        std::vector<Row> rows;
        Expr weight;
        const PairOf<Expr>* pair = nullptr;
        Vec3 offset; ///< As in a Contact.
    };

    void addLimit(const JointOf<Expr>& joint, const Expr& position);
    void addContact(const PairOf<Expr>& pair, const PossibleContact& possible, const Expr& frictionFactor);
    void complete(Constraint& constraint, const SoftnessOf<Expr>& softness, const Expr& distance,
                  const Expr& inverseMass);
    static Exprs residualsOf(const Constraint& constraint, const Exprs& accelerations);
    Expr updateActiveSet(const Exprs& accelerations, const Expr& isCautious) const;
    Exprs solveActiveSet(const Dynamics& dynamics) const;

    Trace& m_trace;
    const TracedModel& m_model;
    const Kinematics& m_kinematics;
    const Exprs& m_velocities;
    std::vector<Constraint> m_constraints;
};

}
