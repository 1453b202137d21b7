#pragma once

#include "gpu/core/archive.h"
#include "gpu/networks/host_policy.h"
#include "gpu/tasks/module.h"

#include <functional>

namespace evoscope {

struct Frame {
    std::vector<float> inputs;
    std::vector<float> outputs;
    std::vector<float> neurons;
    std::vector<Stroke> strokes;
    float total = 0;              ///< Of the rewards up to this step.
    std::vector<u8> picture;      ///< A PNG from a simulator. Only some of its frames have one.
    std::vector<float> positions; ///< Of a body's joints.
    std::vector<u8> footfalls;    ///< Whether each of a body's links touches the ground.
};

/// One network's episode, step by step, for watching.
struct Replay {
    static constexpr int mostFrames = 1000;

    float left = 0, bottom = 0, right = 1, top = 1;
    double stepsPerSecond = 50;
    std::vector<Frame> frames;

    /// Whether it has frames, and each has that many values.
    bool fits(std::size_t inputs, std::size_t outputs) const;
};

/// Plays a network's episode, and calls `visit` after each step with the frame so far and the task's state. A task of
/// one step plays each of its cases instead.
void playForShow(const TaskModule& module, HostPolicy& policy, u64 key,
                 const std::function<void(const Frame&, void* state, bool isLast)>& visit);

Replay replayOf(const TaskModule& module, const Network& network, u64 key);

// A replay as a question for Problem::answer, and as its answer. An empty archive is a replay without frames.
Archive replayQuestion(const Network& network);
Archive archiveOf(const Replay& replay);
/// Throws an InputError for an answer that is damaged.
Replay replayFrom(const Archive& archive);

}
