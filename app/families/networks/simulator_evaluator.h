#pragma once

#include "app/families/networks/simulator.h"

namespace evoscope {

/// Starts `program` once for each of the stream's threads. The networks run here, and the episodes there.
std::unique_ptr<Evaluator> makeSimulatorEvaluator(const Program& program, const Task& task, Stream& stream);

}
