#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

std::string writeNetworkJson(const Task& task, const Network& network);
std::string writeGraphviz(const Task& task, const Network& network);

}
