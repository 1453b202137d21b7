#pragma once

#include "gpu/core/evolution.h"
#include "gpu/core/self_check.h"
#include "gpu/problem.h"
#include "gpu/tuning/improvement.h"

namespace evoscope {

struct Algorithm {
    std::string name;
    std::string summary;
    std::string diversityName; ///< What its Statistics::diversity measures.
    bool (*suits)(const Problem&);
    Parameters (*parameters)(const Problem&);
    double (*bytesNeeded)(const Problem&, const Settings&);
    std::unique_ptr<Evolution> (*create)(const Problem&, const Settings&, std::unique_ptr<Stream>);
};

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
