#pragma once

#include "gpu/networks/network.h"

#include <memory>

namespace evoscope {

// Copies of a member of a population that is in the host's memory.
Network networkOf(const Genomes<View>& genomes, int member);
Network networkOf(const DenseNetworks& networks, int member);

/// Adds a step's inputs to the episode's row of DenseNetworks::observed, if it has one.
void addToObserved(Span<float> observed, i64 episode, bool isFirstStep, Span<float> inputs);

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
