#pragma once

#include "gpu/core/archive.h"
#include "gpu/networks/host_policy.h"
#include "gpu/tasks/module.h"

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
Replay replayOf(const TaskModule& module, const Network& network, u64 key);

// A replay as a question for Problem::answer, and as its answer. An empty archive is a replay without frames.
Archive replayQuestion(const Network& network);
Archive archiveOf(const Replay& replay);
Replay replayFrom(const Archive& archive);

}
