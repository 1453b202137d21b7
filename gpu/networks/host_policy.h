#pragma once

#include "gpu/networks/network.h"

#include <memory>

namespace evoscope {

/// Runs one network of either kind on the calling thread, with the CPU back end's own code. `network` must outlive it.
class HostPolicy {
public:
    HostPolicy(const Network& network, int inputs, int outputs);
    ~HostPolicy();

    void reset();
    void operator()(const float* inputs, float* outputs);

    /// Of all neurons, from the inputs to the outputs, after the latest call.
    std::vector<float> values() const;

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

}
