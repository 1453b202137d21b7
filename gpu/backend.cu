#include "gpu/backend.h"

#include "gpu/tasks/built_in.h"

namespace evoscope::inline EVO_BACKEND {

Algorithm eaxAlgorithm();
Algorithm cmaesAlgorithm();
Algorithm esAlgorithm();
Algorithm gaAlgorithm();
Algorithm neatAlgorithm();
std::unique_ptr<Evaluator> makeTableEvaluator(const Task& task, Stream& stream);
std::unique_ptr<ImprovementEstimator> makeEstimator(const Posterior<Host>& model, const ImprovementOptions& options,
                                                    Stream& stream);

const Backend& backend()
{
    static const Backend parts{{eaxAlgorithm(), gaAlgorithm(), neatAlgorithm(), esAlgorithm(), cmaesAlgorithm()},
                               builtInTasks(),
                               selfCheck,
                               makeTableEvaluator,
                               makeEstimator};
    return parts;
}

}
