#pragma once

#include "app/families/bodies/presets.h"

namespace evoscope {

struct ChosenBody {
    Body body;
    BodyPreset preset;
};

/// Declares the settings of a body's task, and follows them. The model must have motors.
ChosenBody chooseBody(bodies::Model model, Declarations& declare, std::vector<std::string>& warnings);

/// Those of the observation that the body has without rules of the user's own.
std::vector<std::string> inputNamesOf(const Body& body);

}
