#pragma once

// A task with its type erased, as the host uses it. A user's task hands one over from a shared library, so it holds
// only plain data and function pointers.

#include "gpu/tasks/task.h"

#include <new>

namespace evoscope {

struct TaskFacts {
    static constexpr int mostValues = 1024; ///< Of inputs, and of outputs.
    static constexpr int mostSteps = 10'000'000;

    const char* summary = "";
    const char* inputs = "";
    const char* outputs = "";
    const char* algorithm = "";
    const char* settings = "";
    int steps = 1;
    int episodes = 1;
    int cases = 0; ///< Not 0 if these episodes are all that there are.
    int testEpisodes = 100;
    float solved = NAN;
    double stepsPerSecond = 50;
    bool hasJudge = false;
    bool hasQualifier = false;
    int stateBytes = 0;
    int lanes = 0; ///< Not 0 for a costly task that this many lanes of a GPU step, whatever its network.
    const char* descriptors = "";
    const char* objectives = "";
    const char* warning = ""; ///< It is no error, because an older task may have such members for a purpose of its own.
};

template <class Rules>
constexpr TaskFacts factsOf()
{
    static_assert(Rules::steps >= 1 && Rules::steps <= TaskFacts::mostSteps, "steps must be from 1 to 10,000,000");
    TaskFacts facts{.inputs = Rules::inputs, .outputs = Rules::outputs, .steps = Rules::steps};
    if constexpr (requires { Rules::summary; })
        facts.summary = Rules::summary;
    if constexpr (requires { Rules::algorithm; })
        facts.algorithm = Rules::algorithm;
    if constexpr (requires { Rules::settings; })
        facts.settings = Rules::settings;
    if constexpr (requires { Rules::episodes; })
        facts.episodes = Rules::episodes;
    if constexpr (requires { Rules::cases; })
        facts.cases = facts.episodes = facts.testEpisodes = Rules::cases;
    if constexpr (requires { Rules::testEpisodes; })
        facts.testEpisodes = Rules::testEpisodes;
    if constexpr (requires { Rules::solved; })
        facts.solved = Rules::solved;
    if constexpr (requires { Rules::stepsPerSecond; })
        facts.stepsPerSecond = Rules::stepsPerSecond;
    if constexpr (NamesDescriptors<Rules>)
        facts.descriptors = Rules::descriptors;
    if constexpr (NamesObjectives<Rules>)
        facts.objectives = Rules::objectives;
    if constexpr (!NamesDescriptors<Rules> && requires { countNames(Rules::descriptors); })
        facts.warning = "The task's descriptors are ignored, because it has no void describe(float* values).";
    if constexpr (!NamesObjectives<Rules> && requires { countNames(Rules::objectives); })
        facts.warning = "The task's objectives are ignored, because it has no void measure(float* values).";
    if constexpr (!NamesConstraints<Rules> && requires { countNames(Rules::constraints); })
        facts.warning = "The task's constraints are ignored, because it has no void constrain(float* excess).";
    facts.hasJudge = requires { Rules::judge; };
    facts.hasQualifier = requires { Rules::qualifies; };
    facts.stateBytes = sizeof(Rules);
    return facts;
}

struct TaskModule {
    TaskFacts facts;
    void (*reset)(void* state, Start& start);
    void (*observe)(void* state, float* inputs);
    Step (*step)(void* state, const float* outputs);
    void (*draw)(void* state, Drawing& drawing);
};

template <class Rules>
constexpr TaskModule moduleOf()
{
    static_assert(requires(Rules task, Start start) { task.reset(start); }, "it needs void reset(Start& start)");
    static_assert(requires(Rules task, float* seen) { task.observe(seen); }, "it needs void observe(float* inputs)");
    static_assert(
        requires(Rules task, const float* action) { task.step(action).reward; },
        "it needs Step step(const float* outputs)");
    static_assert(
        !requires { &Rules::draw; } || requires(Rules task, Drawing drawing) { task.draw(drawing); },
        "draw must be void draw(Drawing& drawing)");
    return {factsOf<Rules>(), [](void* state, Start& start) { (new (state) Rules{})->reset(start); },
            [](void* state, float* inputs) { static_cast<Rules*>(state)->observe(inputs); },
            [](void* state, const float* outputs) -> Step { return static_cast<Rules*>(state)->step(outputs); },
            []([[maybe_unused]] void* state, [[maybe_unused]] Drawing& drawing) {
                if constexpr (requires(Rules task) { task.draw(drawing); })
                    static_cast<Rules*>(state)->draw(drawing);
            }};
}

}
