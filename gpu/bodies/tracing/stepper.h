#pragma once

#include "gpu/bodies/body.h"

namespace evoscope::bodies {

/// The source of the struct `lanes::Stepper`, which holds numbers only and none of the model's words. It has two
/// functions over a body's state: `measure` fills in the torso's measures, and `advance` carries out an action.
/// Each of `lanes` neighbouring lanes must have the same state, and they call `advance` together.
std::string stepperSource(const Body& body, int lanes = 1);

/// How many lanes had best step this body together, on a GPU.
int lanesFor(const Body& body);

}
