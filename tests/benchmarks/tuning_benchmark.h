#pragma once

#include "app/commands/command.h"

namespace evoscope {

std::shared_ptr<Command> tuningBenchmark();

}
