#pragma once

#include "app/families/networks/simulator.h"
#include "gpu/tasks/replay.h"

namespace evoscope {

/// Plays one episode in a copy of the program that lives only for that, and asks it for pictures on the way.
Replay replayInSimulator(const Program& program, const Task& task, const Network& network, u64 key);

}
