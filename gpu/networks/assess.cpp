#include "gpu/networks/assess.h"

#include "gpu/core/random.h"

namespace evoscope {

Verdict assess(const Task& task, const Network& network, int episodes, u64 seed, Stream& stream)
{
    const auto evaluator = task.makeEvaluator(stream);
    const DeviceArray<float> returns(stream, episodes);
    const DeviceArray<Verdict> verdict(stream, 1);
    const Episodes starts{drawOnHost(seed, 0, 0, Purpose::Scoring), episodes, true, nullptr, view(returns)};

    PackedGenomes packed;
    packed.append(network.genome());
    const auto genomes = upload(unpack(packed, packed.largest()), stream);
    evaluator->play(view(genomes), starts);
    evaluator->judge(view(returns), verdict.data());
    return download(verdict, stream).front();
}

}
