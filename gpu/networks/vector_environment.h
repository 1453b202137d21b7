#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

/// Many copies of a task that are stepped together, such as Gymnasium's. Each array has a row for every copy. A call
/// returns false if the run is to rest at once.
class VectorEnvironment {
public:
    virtual ~VectorEnvironment() = default;

    virtual int copies() const = 0;
    virtual bool reset(Span<u32> seeds, Span<float> inputs) = 0;

    /// A copy whose episode has ended is stepped on, and what it gives is ignored.
    virtual bool step(Span<float> outputs, Span<float> inputs, Span<float> rewards, Span<bool> ends) = 0;
};

/// For the CPU. It gives each copy an episode, plays them all to their ends, and does so again until none is left.
std::unique_ptr<Evaluator> makeVectorEvaluator(std::shared_ptr<VectorEnvironment> environment, const Task& task,
                                               Stream& stream);

}
