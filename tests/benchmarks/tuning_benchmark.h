#pragma once

#include "app/cli/command.h"

namespace evoscope {

std::shared_ptr<Command> tuningBenchmark();

}
