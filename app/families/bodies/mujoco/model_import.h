#pragma once

#include "app/families/bodies/mjcf.h"
#include "app/families/bodies/mujoco/library.h"

namespace evoscope {

/// All but the physics.
MujocoModel importModel(const mjModel& m);

/// The object's name in quotes, or else its number.
std::string labelOf(const mjModel& m, mjtObj kind, int index);

/// The first thing in the model, apart from its contacts, that our stepper lacks; empty if there is none.
std::string findObstacle(const mjModel& m);

/// From a solref and a solimp. Leaves an `obstacle` if our stepper cannot follow them.
bodies::Softness softnessOf(const mjModel& m, const mjtNum* reference, const mjtNum* impedance, double margin,
                            double inverseMass, std::string& obstacle);

/// The geoms that MuJoCo would test against each other. Leaves an `obstacle` if our stepper cannot.
std::vector<bodies::Pair> pairsOf(const mjModel& m, const std::vector<bodies::Geom>& geoms, std::string& obstacle);

}
