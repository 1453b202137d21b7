#pragma once

// NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope {

/// Where each part of a body's state lies in one array of numbers.
struct BodyLayout {
    enum Measure { X, Y, Height, Upright, ContactForces, FirstPosition };

    int positions = 0;
    int velocities = 0;
    int motors = 0;
    int masses = 0; ///< The factors of an episode, of which there are none for what does not vary.
    int frictions = 0;
    int strengths = 0;
    int extras = 0; ///< What only MuJoCo computes, for the end of the observation.
    int counts = 0; ///< If feet are watched: of the actions so far, and of those after which each was on the ground.

    EVO_SHARED constexpr int firstVelocity() const { return FirstPosition + positions; }
    EVO_SHARED constexpr int firstAcceleration() const { return firstVelocity() + velocities; }
    EVO_SHARED constexpr int firstAction() const { return firstAcceleration() + velocities; }
    EVO_SHARED constexpr int firstMass() const { return firstAction() + motors; }
    EVO_SHARED constexpr int firstFriction() const { return firstMass() + masses; }
    EVO_SHARED constexpr int firstStrength() const { return firstFriction() + frictions; }
    EVO_SHARED constexpr int firstExtra() const { return firstStrength() + strengths; }
    EVO_SHARED constexpr int firstCount() const { return firstExtra() + extras; }
    EVO_SHARED constexpr int size() const { return firstCount() + counts; }
};

/// A body in the middle of an episode. docs/bodies.md lists what users' code may read.
struct BodyState {
    BodyLayout layout;
    Strided values;

    // Of the torso.
    EVO_SHARED float x() const { return values[BodyLayout::X]; }
    EVO_SHARED float y() const { return values[BodyLayout::Y]; }
    EVO_SHARED float height() const { return values[BodyLayout::Height]; }
    EVO_SHARED float upright() const { return values[BodyLayout::Upright]; } ///< The cosine of its tilt.

    // MuJoCo's qpos, qvel and ctrl.
    EVO_SHARED float position(int index) const { return values[BodyLayout::FirstPosition + index]; }
    EVO_SHARED float velocity(int index) const { return values[layout.firstVelocity() + index]; }
    EVO_SHARED float action(int index) const { return values[layout.firstAction() + index]; }
};

}
