#pragma once

#include "gpu/bodies/body.h"

namespace evoscope::bodies {

/// The source of the struct `lanes::Stepper`, which holds numbers only and none of the model's words. It has two
/// functions over a body's state: `measure` fills in the torso's measures, and `advance` carries out an action.
std::string stepperSource(const Body& body);

}
