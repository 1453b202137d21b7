#include "gpu/search/vector_search.h"

#include "gpu/core/backends.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

namespace evoscope {

EVO_ON_EACH_BACKEND(std::unique_ptr<VectorSearch> vectorSearchOf(bool isCmaes, const std::vector<float>& start,
                                                                 const Settings& settings, Stream& stream))

std::unique_ptr<VectorSearch> makeVectorSearch(const std::string& algorithm, const std::vector<float>& start,
                                               const Settings& settings, Stream& stream)
{
    if (algorithm != "cmaes" && algorithm != "es")
        throw InputError("The algorithm of a search must be one of cmaes, es, not " + inQuotes(algorithm) + ".");
    if (start.empty() || start.size() > 100'000'000)
        throw InputError("A search has from 1 to 100,000,000 dimensions.");
    return EVO_FOR_DEVICE(stream.device(), vectorSearchOf)(algorithm == "cmaes", start, settings, stream);
}

}
