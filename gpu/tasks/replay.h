#pragma once

#include "gpu/networks/host_policy.h"
#include "gpu/tasks/task.h"

namespace evoscope {

struct Frame {
    std::vector<float> inputs;
    std::vector<float> outputs;
    std::vector<float> neurons;
    std::vector<Stroke> strokes;
    float total = 0; ///< Of the rewards up to this step.
};

/// One network's episode, step by step, for watching.
struct Replay {
    static constexpr int mostFrames = 1000;

    float left = 0, bottom = 0, right = 1, top = 1;
    double stepsPerSecond = 50;
    std::vector<Frame> frames;
};

/// A task of one step shows each of its cases instead.
template <class Rules>
Replay replayOf(const Network& network, u64 key)
{
    Replay replay;
    int episodes = 1;
    if constexpr (Rules::steps == 1)
        episodes = Rules::cases;
    if constexpr (requires { Rules::stepsPerSecond; })
        replay.stepsPerSecond = Rules::stepsPerSecond;

    HostPolicy policy(network, inputCount<Rules>, outputCount<Rules>);
    for (int episode = 0; episode < episodes; ++episode) {
        Start start{episode, false, scramble(key)};
        Rules task{};
        task.reset(start);
        policy.reset();
        Step step;
        for (int time = 0; time < lesser(Rules::steps, Replay::mostFrames) && !step.done; ++time) {
            Frame frame{std::vector<float>(inputCount<Rules>), std::vector<float>(outputCount<Rules>)};
            task.observe(frame.inputs.data());
            policy(frame.inputs.data(), frame.outputs.data());
            frame.neurons = policy.values();
            step = task.step(frame.outputs.data());
            frame.total = step.reward / float(episodes) + (replay.frames.empty() ? 0 : replay.frames.back().total);
            if constexpr (requires(Drawing drawing) { task.draw(drawing); }) {
                Drawing drawing;
                task.draw(drawing);
                frame.strokes.assign(drawing.strokes, drawing.strokes + drawing.count);
                replay.left = drawing.left, replay.bottom = drawing.bottom, replay.right = drawing.right,
                replay.top = drawing.top;
            }
            replay.frames.push_back(std::move(frame));
        }
    }
    return replay;
}

}
