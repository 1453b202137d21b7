#pragma once

// One episode of a task, which may be spread over several slices of time. NVRTC reads this header too.

#include "gpu/core/team.h"
#include "gpu/tasks/task.h"

namespace evoscope {

/// A shorter episode is played to its end in one go.
inline constexpr int longestUnbrokenEpisode = 500;

/// A waiting episode keeps its return so far, the task's state, and what its policy remembers.
EVO_SHARED constexpr i64 parkingBytesFor(i64 stateBytes, i64 rememberedValues)
{
    return 16 + Arena::bytesFor<char>(stateBytes) + Arena::bytesFor<float>(rememberedValues);
}

inline namespace EVO_BACKEND {

using LoneLane = LaneGroup<1>;

/// Whether a copy of the task would still point into the original. On a GPU, a thread's own memory has the same address
/// in every launch, so there it never does.
template <class Task>
EVO_DEVICE bool pointsIntoItself([[maybe_unused]] const Task& task)
{
#ifndef __CUDACC__
    const auto* bytes = reinterpret_cast<const char*>(&task);
    for (u64 offset = 0, word = 0; alignof(Task) >= 8 && offset < sizeof(Task); offset += 8) {
        memcpy(&word, bytes + offset, 8);
        if (word - reinterpret_cast<u64>(bytes) <= sizeof(Task))
            return true;
    }
#endif
    return false;
}

/// Copies an episode to its parking place, or back.
template <bool isParking, class Task, class Team, class Policy>
EVO_DEVICE void moveEpisode(const Team& team, char* place, float& total, Task& task, Policy& policy)
{
    const auto move = [&]<class Value>(Value& value, char* address) {
        constexpr int alignment = alignof(Value) < 16 ? alignof(Value) : 16; // Clang crashes on a call here.
        void* const stored = __builtin_assume_aligned(address, alignment);
        if (!isParking)
            memcpy(static_cast<void*>(&value), stored, sizeof(value));
        else if (team.leads())
            memcpy(stored, static_cast<const void*>(&value), sizeof(value));
    };
    move(total, place);
    move(task, place + parkingBytesFor(0, 0));
    if constexpr (requires { policy.visitMemory(0); }) {
        char* next = place + parkingBytesFor(sizeof(Task), 0);
        policy.visitMemory([&](float& value) {
            move(value, next);
            next += sizeof(float);
        });
    }
    team.sync();
}

/// What the task leaves unwritten is NaN, and so is noticed.
template <class Task>
EVO_DEVICE VarietyMeasures measuresOfEpisode(Task& task)
{
    float found[2][4 * VarietyMeasures::most]; // With room for a slip.
    for (int index = 0; index < VarietyMeasures::most; ++index)
        found[0][index] = found[1][index] = bitCast<float>(~0U);
    VarietyMeasures measures{};
    if constexpr (NamesDescriptors<Task>)
        task.describe(found[0]);
    if constexpr (NamesObjectives<Task>)
        task.measure(found[1]);
    if constexpr (NamesConstraints<Task>) {
        float excesses[countNames(Task::constraints) + VarietyMeasures::most] = {};
        task.constrain(excesses);
        measures.violation = violationOf(excesses, countNames(Task::constraints));
    }
    for (int index = 0; index < VarietyMeasures::most; ++index) {
        measures.descriptors[index] = found[0][index];
        measures.objectives[index] = found[1][index];
    }
    return measures;
}

/// Plays on until the episode ends, and then writes the sum of its rewards to `episodes.returns[index]`. Returns false
/// if the time ran out first.
template <class Task, class Team, class Policy>
EVO_DEVICE bool playEpisode(const Team& team, Policy& policy, const Episodes& episodes, i64 index, int episode)
{
    constexpr bool canWait = Task::steps > longestUnbrokenEpisode && __is_trivially_copyable(Task);
    constexpr int stepsAtOnce = canWait ? 128 : Task::steps;

    bool isDone = false;
    if constexpr (requires { Task::qualifies; })
        isDone = episodes.first > 0 && !Task::qualifies(episodes.returns.slice(-episodes.first, episodes.first));

    Start start{episodes.first + episode, episodes.isTest, scramble(episodes.key + u64(episode))};
    Task task{};
    task.reset(start);
    policy.reset();
    float total = 0;
    int time = 0;
    if constexpr (canWait) {
        if (episodes.slice.isResumed && episodes.isBegun(index)) {
            time = episodes.marks[index].steps;
            moveEpisode<false>(team, episodes.parking + index * episodes.parkingBytes, total, task, policy);
        }
    }
    while (!isDone) {
        for (const int end = lesser(time + stepsAtOnce, int(Task::steps)); time < end && !isDone; ++time) {
            float inputs[inputCount<Task>] = {};
            float outputs[outputCount<Task>];
            task.observe(inputs);
            policy(inputs, outputs);
            const Step step = task.step(outputs);
            total += step.reward;
            isDone = step.done;
        }
        isDone = isDone || !canWait || time == Task::steps;
        if constexpr (canWait) {
            if (!isDone && team.broadcast(team.leads() && !episodes.slice.hasTime()) && !pointsIntoItself(task))
                break;
        }
    }

    if constexpr (canWait) {
        if (!isDone && !episodes.parking)
            return false;
        if (!isDone)
            moveEpisode<true>(team, episodes.parking + index * episodes.parkingBytes, total, task, policy);
    }
    if (team.leads()) {
        episodes.returns[index] = total;
        if constexpr (NamesDescriptors<Task> || NamesObjectives<Task> || NamesConstraints<Task>) {
            if (isDone && episodes.measures.size > 0)
                episodes.measures[index] = measuresOfEpisode(task);
        }
        if (Task::steps > 1 || episode == episodes.count - 1)
            episodes.mark(Task::steps > 1 ? index : index - episode, time, isDone);
    }
    return isDone;
}

}
}
