#include "gpu/tasks/replay.h"

#include "gpu/networks/graph_policy.h"

#include <cstddef>

namespace evoscope {

namespace {

/// Each has a row for every frame.
struct PackedFrames {
    Ragged<Host, float> inputs, outputs, neurons;
    Ragged<Host, Stroke> strokes;
    std::vector<float> totals;

    static void fields(auto visit, auto&... self)
    {
        visit("inputs", self.inputs...);
        visit("outputs", self.outputs...);
        visit("neurons", self.neurons...);
        visit("strokes", self.strokes...);
        visit("totals", self.totals...);
    }
};

}

Archive replayQuestion(const Network& network)
{
    Archive question;
    store(question, "network", network);
    return question;
}

Archive archiveOf(const Replay& replay)
{
    PackedFrames frames;
    for (const Frame& frame : replay.frames) {
        appendRow(frames.inputs, frame.inputs);
        appendRow(frames.outputs, frame.outputs);
        appendRow(frames.neurons, frame.neurons);
        appendRow(frames.strokes, frame.strokes);
        frames.totals.push_back(frame.total);
    }
    Archive archive;
    store(archive, "frames", frames);
    store(archive, "bounds", std::vector{replay.left, replay.bottom, replay.right, replay.top});
    store(archive, "steps_per_second", replay.stepsPerSecond);
    return archive;
}

Replay replayFrom(const Archive& archive)
{
    if (archive.empty())
        return {};
    const auto bounds = loaded<std::vector<float>>(archive, "bounds");
    Replay replay{bounds.at(0), bounds.at(1), bounds.at(2), bounds.at(3), loaded<double>(archive, "steps_per_second")};
    const auto frames = loaded<PackedFrames>(archive, "frames");
    for (i64 step = 0; step < i64(frames.totals.size()); ++step)
        replay.frames.push_back({rowOf(frames.inputs, step), rowOf(frames.outputs, step), rowOf(frames.neurons, step),
                                 rowOf(frames.strokes, step), frames.totals[step]});
    return replay;
}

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
