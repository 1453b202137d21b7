#include "gpu/tasks/replay.h"

#include "gpu/networks/graph_policy.h"

#include <cstddef>

namespace evoscope {

Replay replayOf(const TaskModule& module, const Network& network, u64 key)
{
    const TaskFacts& facts = module.facts;
    const int episodes = facts.steps == 1 ? clip(facts.cases, 1, Replay::mostFrames) : 1;
    const int inputs = countNames(facts.inputs);
    const int outputs = countNames(facts.outputs);
    std::vector<std::max_align_t> state(facts.stateBytes / sizeof(std::max_align_t) + 1);
    HostPolicy policy(network, inputs, outputs);
    Replay replay{.stepsPerSecond = facts.stepsPerSecond};
    for (int episode = 0; episode < episodes; ++episode) {
        Start start{episode, false, scramble(key)};
        module.reset(state.data(), start);
        policy.reset();
        Step step;
        for (int time = 0; time < lesser(facts.steps, Replay::mostFrames) && !step.done; ++time) {
            Frame frame{std::vector<float>(inputs), std::vector<float>(outputs)};
            module.observe(state.data(), frame.inputs.data());
            policy(frame.inputs.data(), frame.outputs.data());
            confineOutputs(frame.outputs.data(), outputs);
            frame.neurons = policy.values();
            step = module.step(state.data(), frame.outputs.data());
            frame.total = step.reward / float(episodes) + (replay.frames.empty() ? 0 : replay.frames.back().total);
            Drawing drawing;
            module.draw(state.data(), drawing);
            frame.strokes.assign(drawing.strokes, drawing.strokes + drawing.count);
            replay.left = drawing.left, replay.bottom = drawing.bottom;
            replay.right = drawing.right, replay.top = drawing.top;
            replay.frames.push_back(std::move(frame));
        }
    }
    return replay;
}

}
