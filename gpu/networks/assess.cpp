#include "gpu/networks/assess.h"

#include "gpu/core/activity.h"
#include "gpu/core/random.h"

namespace evoscope {

Assessment assess(const Task& task, const Network& network, int episodes, u64 seed, Stream& stream)
{
    const auto evaluator = task.makeEvaluator(stream);
    const DeviceArray<float> returns(stream, episodes);
    const DeviceArray<Verdict> verdict(stream, 1);
    const DeviceArray<EpisodeMark> marks(stream, episodes);
    const DeviceArray<StreamGate> gate(stream, 1);
    Episodes starts{.key = drawOnHost(seed, 0, 0, Purpose::Scoring),
                    .count = episodes,
                    .isTest = true,
                    .returns = view(returns),
                    .slice = {gate.data(), stream.sliceNanoseconds(), 1},
                    .marks = view(marks)};
    const auto playAll = [&](const auto& networks) {
        do {
            throwIfCancelled();
            stream.zeroAsync(gate.data(), gate.bytes());
            stream.setGate(&gate.data()->isClosed);
            evaluator->play(networks, starts);
            stream.setGate(nullptr);
            starts.slice.isResumed = download(gate, stream).front().isOutOfTime != 0;
        } while (starts.slice.isResumed);
    };

    if (network.isDense()) {
        const std::array arrays{upload(network.weights, stream), upload(network.inputMeans, stream),
                                upload(network.inputScales, stream)};
        const DenseNetworks dense = network.dense();
        playAll(DenseNetworks{dense.shape, dense.weightCount, view(arrays[0]), 0, 0, view(arrays[1]), view(arrays[2])});
    } else {
        PackedGenomes packed;
        packed.append(network.genome());
        playAll(view(upload(unpack(packed, packed.largest()), stream)));
    }
    evaluator->judge(view(returns), verdict.data());
    return {download(verdict, stream).front(), download(returns, stream)};
}

}
