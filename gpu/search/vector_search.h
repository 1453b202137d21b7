#pragma once

#include "gpu/core/parameters.h"
#include "gpu/core/stream.h"

#include <memory>
#include <vector>

namespace evoscope {

/// A search whose samples somebody else evaluates. Its calls queue work on its stream, and all memory is that stream's.
class VectorSearch {
public:
    virtual ~VectorSearch() = default;

    virtual int population() const = 0;

    /// Fills in a row for each sample. Until tell(), they are the same each time.
    virtual void ask(Span<float> samples) = 0;

    /// Lower is better, and what is not finite comes last.
    virtual void tell(Span<float> losses) = 0;

    virtual Span<float> mean() const = 0;
};

/// `algorithm` is es or cmaes. Throws an InputError for any other, and for a wrong setting.
std::unique_ptr<VectorSearch> makeVectorSearch(const std::string& algorithm, const std::vector<float>& start,
                                               const Settings& settings, Stream& stream);

}
