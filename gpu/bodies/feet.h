#pragma once

// Which links of a body touch the ground.

#include "gpu/bodies/tracing/kinematics.h"

#include <span>

namespace evoscope::bodies {

/// A link that is nearer than this many metres is on the ground.
inline constexpr double touchingClearance = 1e-3;

/// How far the link's colliding geoms are from touching the ground; very far if it has none, or there is no ground.
Expr clearanceOf(const Model& model, const Kinematics& kinematics, int link);

/// Of each link, with infinity for very far.
std::vector<double> clearancesOf(const Model& model, std::span<const float> positions);

/// Up to four links that end a limb, and in this pose are the nearest to the ground. They are in the model's order.
std::vector<int> findFeet(const Model& model, int torso, std::span<const float> positions);

}
