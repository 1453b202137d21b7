#include "gpu/networks/assess.h"

#include "gpu/core/random.h"

namespace evoscope {

Verdict assess(const Task& task, const Network& network, int episodes, u64 seed, Stream& stream)
{
    const auto evaluator = task.makeEvaluator(stream);
    const DeviceArray<float> returns(stream, episodes);
    const DeviceArray<Verdict> verdict(stream, 1);
    const Episodes starts{drawOnHost(seed, 0, 0, Purpose::Scoring), episodes, true, nullptr, view(returns)};

    if (network.isDense()) {
        const std::array arrays{upload(network.weights, stream), upload(network.inputMeans, stream),
                                upload(network.inputScales, stream)};
        const DenseNetworks dense = network.dense();
        evaluator->play(
            DenseNetworks{dense.shape, dense.weightCount, view(arrays[0]), 0, 0, view(arrays[1]), view(arrays[2])},
            starts);
    } else {
        PackedGenomes packed;
        packed.append(network.genome());
        evaluator->play(view(upload(unpack(packed, packed.largest()), stream)), starts);
    }
    evaluator->judge(view(returns), verdict.data());
    return download(verdict, stream).front();
}

}
