#pragma once

#include "gpu/algorithm.h"
#include "gpu/core/self_check.h"
#include "gpu/tuning/improvement.h"

namespace evoscope {

/// Everything that is compiled once for the CPU and once for CUDA.
struct Backend {
    std::vector<Algorithm> algorithms; ///< The first that suits a problem is its default.
    std::vector<Task> tasks;
    std::vector<Check> (*selfCheck)(Stream&, int size);
    std::unique_ptr<Evaluator> (*makeTableEvaluator)(const Task&, Stream&);
    std::unique_ptr<ImprovementEstimator> (*makeEstimator)(const Posterior<Host>&, const ImprovementOptions&, Stream&);
};

const Backend& backendOf(const DeviceInfo& device);

inline namespace on_cpu {
const Backend& backend();
}

inline namespace on_gpu {
const Backend& backend();
}

}
