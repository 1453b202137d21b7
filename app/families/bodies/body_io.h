#pragma once

#include "app/families/family_io.h"
#include "gpu/networks/evaluator.h"

// Bodies belong to the family of networks. These are their parts of its FamilyIo.
namespace evoscope {

std::vector<BuiltInProblem> builtInBodies();
bool isBuiltInBody(const Input& input, const Settings& settings);

Problem readBody(const Reading& reading);

/// Plays the network in MuJoCo itself, under those of its run's settings that the user has not given others for.
Json scoreInMujoco(const Scoring& scoring, const Setup& setup, const Network& network);

}
