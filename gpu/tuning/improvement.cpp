#include "gpu/tuning/improvement.h"

#include "gpu/core/backends.h"
#include "gpu/core/errors.h"

#include <fmt/format.h>

namespace evoscope {

EVO_ON_EACH_BACKEND(std::unique_ptr<ImprovementEstimator> makeEstimator(const Posterior<Host>& model,
                                                                        const ImprovementOptions& options,
                                                                        Stream& stream))

std::unique_ptr<ImprovementEstimator> estimatorOf(const Posterior<Host>& model, const ImprovementOptions& options,
                                                  Stream& stream)
{
    if (options.candidates < 1 || options.samples < 1 ||
        options.candidates + std::ssize(options.pending) > ImprovementOptions::mostPoints)
        throw InputError(fmt::format("Expected improvement needs a sample, a candidate, and at most {} points in all.",
                                     ImprovementOptions::mostPoints));
    return EVO_FOR_DEVICE(stream.device(), makeEstimator)(model, options, stream);
}

}
