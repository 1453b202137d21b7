#pragma once

#include "gpu/networks/evaluator.h"

// A network as the value of a setting, so that a run that starts from one needs no other file.
namespace evoscope {

bool isNetworkText(std::string_view text);
std::string networkText(const Network& network);

/// Throws an InputError, which names the run that it is from, unless it has the task's inputs and outputs.
void requireNetworkFor(const Task& task, const Network& network, const std::string& origin);

/// Declares and applies `warm_start`.
void startWarm(Task& task, Declarations& declare);

}
