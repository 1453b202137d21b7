#pragma once

// The interface of a task, built in or a user's own. NVRTC reads this header, so it includes no standard one.
//
//     struct Example {
//         static constexpr const char* inputs = "position,speed";  // Names, one for each.
//         static constexpr const char* outputs = "push";
//         static constexpr int steps = 500;                        // The longest episode.
//         static constexpr float solved = 475;                     // Optional: the mean return that solves it.
//
//         EVO_SHARED void reset(Start& start);
//         EVO_SHARED void observe(float* inputs) const;
//         EVO_SHARED Step step(const float* outputs);              // By default, each is in [0, 1].
//         EVO_SHARED void draw(Drawing& drawing) const;            // Optional.
//     };
//
// docs/your-own-task.md lists the other optional members.

#include "gpu/networks/episodes.h"
#include "gpu/tasks/drawing.h"

namespace evoscope {

inline constexpr float pi = 3.14159265358979f;

/// What makes one episode differ from the next. A task may keep a copy, to draw from during the episode.
struct Start {
    int episode = 0;
    bool isTest = false;
    u64 state = 0;

    EVO_SHARED float uniform(float low, float high)
    {
        state += 0x9e3779b97f4a7c15UL;
        return low + (high - low) * float(scramble(state) >> 40) * 0x1p-24f;
    }
};

struct Step {
    float reward = 0;
    bool done = false;
};

/// Into [-pi, pi].
EVO_SHARED inline float wrapAngle(float angle)
{
    return angle - 2 * pi * floorf(angle / (2 * pi) + 0.5f);
}

/// The index of the largest, for choosing among actions.
EVO_SHARED inline int largestOf(const float* values, int count)
{
    int largest = 0;
    float value = values[0];
    for (int index = 1; index < count; ++index) {
        largest = values[index] > value ? index : largest;
        value = greater(value, values[index]);
    }
    return largest;
}

/// One classical fourth-order step. `slopeAt(state, slope)` fills in the derivatives.
template <int count, class Slope>
EVO_SHARED void rungeKutta(float (&state)[count], float seconds, Slope slopeAt)
{
    float slope[count];
    float sum[count] = {};
    slopeAt(state, slope);
    EVO_UNROLL
    for (int stage = 0; stage < 3; ++stage) {
        float trial[count];
        for (int i = 0; i < count; ++i) {
            sum[i] += stage == 0 ? slope[i] : 2 * slope[i];
            trial[i] = state[i] + (stage == 2 ? seconds : seconds / 2) * slope[i];
        }
        slopeAt(trial, slope);
    }
    for (int i = 0; i < count; ++i)
        state[i] += seconds / 6 * (sum[i] + slope[i]);
}

EVO_SHARED constexpr int countNames(const char* list)
{
    int count = 1;
    for (; *list != 0; ++list)
        count += *list == ',';
    return count;
}

// Each of these lists of names goes together with a function, which is called at the end of an episode.

template <class Task>
concept NamesDescriptors = requires(Task task, float* values) { countNames(Task::descriptors), task.describe(values); };

template <class Task>
concept NamesObjectives = requires(Task task, float* values) { countNames(Task::objectives), task.measure(values); };

template <class Task>
concept NamesConstraints =
    requires(Task task, float* values) { countNames(Task::constraints), task.constrain(values); };

template <class Task>
inline constexpr int inputCount = countNames(Task::inputs);

template <class Task>
inline constexpr int outputCount = countNames(Task::outputs);

}
