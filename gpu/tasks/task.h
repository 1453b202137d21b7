#pragma once

// The interface of a task, built in or a user's own. NVRTC reads this header, so it includes no standard one.
//
//     struct Example {
//         static constexpr const char* inputs = "position,speed";     // Names, one for each.
//         static constexpr const char* outputs = "push";
//         static constexpr int steps = 500;                           // The longest episode.
//         static constexpr float solved = 475;                        // Optional: the mean return that solves it.
//
//         EVO_SHARED void reset(Start& start);
//         EVO_SHARED void observe(float* inputs) const;
//         EVO_SHARED Step step(const float* outputs);                 // With the default activation, each is in [0,
//         1].
//     };

#include "gpu/networks/episodes.h"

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

EVO_SHARED constexpr int countNames(const char* list)
{
    int count = 1;
    for (; *list != 0; ++list)
        count += *list == ',';
    return count;
}

template <class Task>
inline constexpr int inputCount = countNames(Task::inputs);

template <class Task>
inline constexpr int outputCount = countNames(Task::outputs);

}
