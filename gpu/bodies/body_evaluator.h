#pragma once

#include "gpu/bodies/body.h"
#include "gpu/networks/evaluator.h"

namespace evoscope {

/// For the CPU, with physics for each of its threads. A GPU plays a BodyTask instead.
std::unique_ptr<Evaluator> makeBodyEvaluator(std::shared_ptr<const Body> body, const PhysicsFactory& makePhysics,
                                             Stream& stream);

}
