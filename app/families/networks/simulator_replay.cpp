#include "app/families/networks/simulator_replay.h"

#include "gpu/core/activity.h"
#include "gpu/core/stopwatch.h"
#include "gpu/networks/graph_policy.h"

namespace evoscope {

Replay replayInSimulator(const Program& program, const Task& task, const Network& network, u64 key)
{
    constexpr double shownPerSecond = 20;
    constexpr double mostSeconds = 15;
    constexpr std::size_t mostBytes = 16 << 20;

    Simulator simulator(program);
    const Task greeted = simulator.greet(task.name).task;
    if (greeted.inputCount() != task.inputCount() || greeted.outputCount() != task.outputCount() ||
        greeted.picturesPerSecond == 0)
        throw TaskFailure("The program has changed since this run began.");
    std::vector<float> inputs(task.inputCount());
    const auto awaitAnswer = [&] {
        for (;; throwIfCancelled()) {
            if (const std::optional<Step> answer = simulator.answer(view(inputs)))
                return *answer;
        }
    };

    HostPolicy policy(network, task.inputCount(), task.outputCount());
    Replay replay{.stepsPerSecond = greeted.picturesPerSecond};
    const int stride = int(std::ceil(replay.stepsPerSecond / shownPerSecond));
    const int steps = std::min(simulator.steps(), Replay::mostFrames);
    const Stopwatch stopwatch;
    std::size_t bytes = 0;
    float total = 0;
    simulator.reset(u32(scramble(key) >> 33));
    for (Step step = awaitAnswer(); !step.done;) {
        throwIfCancelled();
        Frame& frame = replay.frames.emplace_back(Frame{inputs, std::vector<float>(task.outputCount())});
        policy(frame.inputs.data(), frame.outputs.data());
        confineOutputs(frame.outputs.data(), task.outputCount());
        frame.neurons = policy.values();
        simulator.step(view(frame.outputs));
        step = awaitAnswer();
        frame.total = total += step.reward;
        const int played = int(replay.frames.size());
        step.done |= played == steps || stopwatch.seconds() > mostSeconds || bytes > mostBytes;
        if ((played - 1) % stride == 0 || step.done)
            bytes += (frame.picture = simulator.picture()).size();
    }
    return replay;
}

}
