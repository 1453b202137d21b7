#pragma once

#include "gpu/bodies/body.h"
#include "ui/networks/network_ui.h"

// Bodies belong to the family of networks. These are their parts of its FamilyUi.
namespace evoscope {

ViewKind bodyReplayView();
ViewKind gaitView();
std::vector<Example> bodyExamples();

/// Null unless it evolves a body.
inline const Body* bodyOf(const RunData& run)
{
    return run.problem.as<Task>().body.get();
}

/// The moment that is shown, in steps. A still picture is from early on, while the crowd is together.
inline double bodyStep(const Scene& scene, const Replay& replay, int steps)
{
    constexpr double stillSeconds = 2;
    return std::min(scene.replaySeconds.value_or(stillSeconds) * replay.stepsPerSecond, steps - 1.0);
}

}
