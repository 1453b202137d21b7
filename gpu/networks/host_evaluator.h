#pragma once

#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/networks/evaluator.h"
#include "gpu/networks/host_policy.h"
#include "gpu/tasks/play.h"

namespace evoscope {

/// For episodes that the host plays itself, with a copy of each member, and not in a kernel.
class HostEvaluator : public Evaluator {
public:
    void play(const Genomes<View>& genomes, const Episodes& episodes) final
    {
        if (!m_stream.isGated())
            playAll(episodes, {},
                    [&](int member) { return networkOf(genomes, episodes.only ? *episodes.only : member); });
    }

    void play(const DenseNetworks& networks, const Episodes& episodes) final
    {
        if (!m_stream.isGated())
            playAll(episodes, networks.observed, [&](int member) { return networkOf(networks, member); });
    }

    void judge(Span<float> testReturns, Verdict* verdict) final
    {
        if (!m_stream.isGated())
            *verdict = judgeMean(Solo(), testReturns, m_mark.value_or(INFINITY));
    }

protected:
    using MemberSource = std::function<Network(int member)>;

    HostEvaluator(Stream& stream, std::optional<double> mark) : m_stream(dynamic_cast<CpuStream&>(stream)), m_mark(mark)
    {
    }

    CpuStream& stream() const { return m_stream; }

private:
    /// `observed` is as in DenseNetworks.
    virtual void playAll(const Episodes& episodes, Span<float> observed, const MemberSource& memberOf) = 0;

    CpuStream& m_stream;
    std::optional<double> m_mark;
};

}
