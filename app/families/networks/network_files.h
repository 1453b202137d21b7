#pragma once

#include "app/io/json.h"
#include "gpu/networks/evaluator.h"

namespace evoscope {

Json networkJson(const Task& task, const Network& network);
std::string writeNetworkJson(const Task& task, const Network& network);
std::string writeGraphviz(const Task& task, const Network& network);

}
