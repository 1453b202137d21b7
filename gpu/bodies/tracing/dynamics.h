#pragma once

#include "gpu/bodies/tracing/kinematics.h"

namespace evoscope::bodies {

/// By how much an episode's body differs from the model.
struct Factors {
    Exprs masses; ///< One for each link.
    Expr friction;
    Exprs strengths; ///< One for each motor.
};

/// The equation of motion before limits and contacts: mass * acceleration = force.
struct Dynamics {
    Triangle mass;
    Exprs force;
    Exprs motorDamping;            ///< How fast the motors' force on each degree of freedom falls with its speed.
    std::vector<Inertia> inertias; ///< Of each link.

    Dynamics(const TracedModel& model, const Kinematics& kinematics, const Exprs& positions, const Exprs& velocities,
             const Exprs& controls, const Factors& factors);
};

}
