#include "gpu/tasks/replay.h"

#include "gpu/networks/graph_policy.h"

#include <cstddef>

namespace evoscope {

namespace {

/// Each has a row for every frame.
struct PackedFrames {
    Ragged<Host, float> inputs, outputs, neurons, positions;
    Ragged<Host, Stroke> strokes;
    std::vector<float> totals;
    Ragged<Host, u8> pictures, footfalls;

    static void fields(auto visit, auto&... self)
    {
        visit("inputs", self.inputs...);
        visit("outputs", self.outputs...);
        visit("neurons", self.neurons...);
        visit("strokes", self.strokes...);
        visit("totals", self.totals...);
        visit("pictures", self.pictures...);
        visit("positions", self.positions...);
        visit("footfalls", self.footfalls...);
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
        appendRow(frames.pictures, frame.picture);
        appendRow(frames.positions, frame.positions);
        appendRow(frames.footfalls, frame.footfalls);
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
    const auto frames = loaded<PackedFrames>(archive, "frames");
    const auto isWhole = [&](const auto& rows) { return isSound(rows) && rows.ends.size() == frames.totals.size(); };
    const auto rate = loaded<double>(archive, "steps_per_second");
    requireSound(bounds.size() == 4 && rate > 1e-3 && rate < 1e6 && isWhole(frames.inputs) && isWhole(frames.outputs) &&
                     isWhole(frames.neurons) && isWhole(frames.strokes) && isWhole(frames.pictures) &&
                     isWhole(frames.positions) && isWhole(frames.footfalls),
                 "a replay");
    Replay replay{bounds[0], bounds[1], bounds[2], bounds[3], rate};
    for (i64 step = 0; step < i64(frames.totals.size()); ++step)
        replay.frames.push_back({rowOf(frames.inputs, step), rowOf(frames.outputs, step), rowOf(frames.neurons, step),
                                 rowOf(frames.strokes, step), frames.totals[step], rowOf(frames.pictures, step),
                                 rowOf(frames.positions, step), rowOf(frames.footfalls, step)});
    return replay;
}

bool Replay::fits(std::size_t inputs, std::size_t outputs) const
{
    return !frames.empty() && std::ranges::all_of(frames, [&](const Frame& frame) {
        return frame.inputs.size() == inputs && frame.outputs.size() == outputs &&
               frame.neurons.size() == frames.front().neurons.size();
    });
}

void playForShow(const TaskModule& module, HostPolicy& policy, u64 key,
                 const std::function<void(const Frame&, void*, bool)>& visit)
{
    const TaskFacts& facts = module.facts;
    const int episodes = facts.steps == 1 ? clip(facts.cases, 1, Replay::mostFrames) : 1;
    const int steps = lesser(facts.steps, Replay::mostFrames);
    std::vector<std::max_align_t> state(facts.stateBytes / sizeof(std::max_align_t) + 1);
    Frame frame{std::vector<float>(countNames(facts.inputs)), std::vector<float>(countNames(facts.outputs))};
    for (int episode = 0; episode < episodes; ++episode) {
        Start start{episode, false, scramble(key)};
        module.reset(state.data(), start);
        policy.reset();
        Step step;
        for (int time = 1; time <= steps && !step.done; ++time) {
            std::ranges::fill(frame.inputs, 0);
            module.observe(state.data(), frame.inputs.data());
            policy(frame.inputs.data(), frame.outputs.data());
            confineOutputs(frame.outputs.data(), int(frame.outputs.size()));
            step = module.step(state.data(), frame.outputs.data());
            frame.total += step.reward / float(episodes);
            visit(frame, state.data(), episode + 1 == episodes && (step.done || time == steps));
        }
    }
}

Replay replayOf(const TaskModule& module, const Network& network, u64 key)
{
    HostPolicy policy(network, countNames(module.facts.inputs), countNames(module.facts.outputs));
    Replay replay{.stepsPerSecond = module.facts.stepsPerSecond};
    playForShow(module, policy, key, [&](const Frame& played, void* state, bool) {
        Drawing drawing;
        module.draw(state, drawing);
        Frame& frame = replay.frames.emplace_back(played);
        frame.neurons = policy.values();
        frame.strokes.assign(drawing.strokes, drawing.strokes + drawing.count);
        replay.left = drawing.left, replay.bottom = drawing.bottom;
        replay.right = drawing.right, replay.top = drawing.top;
    });
    return replay;
}

}
