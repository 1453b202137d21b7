#pragma once

#include "gpu/networks/family.h"
#include "gpu/tables/dataset.h"
#include "gpu/tasks/crowd.h"
#include "ui/family_ui.h"

namespace evoscope {

ViewKind networkView();
ViewKind planeView();
ViewKind predictionsView();
ViewKind replayView();
ViewKind speciesView();
ViewKind weightsView();

std::vector<Example> networkExamples();
std::pair<QString, Facts> inspectNetwork(const Scene& scene);

/// A heat map for each layer, which is also how the network view shows a large dense one.
void paintWeights(Canvas& canvas);

void paintFirstLayer(Canvas& canvas, const Network& network);
void paintNetworkThumbnail(Canvas& canvas, int member);

/// Null unless it learns a table.
inline const Dataset* datasetOf(const RunData& run)
{
    return run.problem.as<Task>().data.get();
}

/// Then it has species too.
inline bool evolvesGraphs(const RunData& run)
{
    return run.algorithm.keeps == Keeps::Champion && run.algorithm.records(neuronsColumn);
}

/// The member in focus, or the best of the species in focus, or else the champion.
Network networkOf(const Scene& scene);

/// The same in the generation whose episode is playing.
Network playingNetwork(const Scene& scene);

/// That network's episode. It has no frames if the task has crashed.
Answers::Reply<Replay> askForReplay(const Scene& scene);

/// The same, or while that is on its way an earlier one. Null unless it has frames.
std::shared_ptr<const Replay> replayOf(const Scene& scene);

/// Of that generation or, while that is on its way, of an earlier one. Null unless it has figures.
std::shared_ptr<const Crowd> crowdOf(const Scene& scene);

/// The same, with the snapshot that says who is who in it. Both are null unless it does.
std::pair<std::shared_ptr<const Crowd>, const Snapshot*> knownCrowdOf(const Scene& scene);

/// Null, after saying why in place of the view, unless there is a replay.
std::shared_ptr<const Replay> replayOrMessage(Canvas& canvas);

int replayStep(const Scene& scene, const Replay& replay);

/// A line that shows the share of the episode played, above a caption. The key to a crowd's `members` goes beside it.
void drawReplayFooter(Canvas& canvas, double played, QStringList caption, const Snapshot* members);

inline constexpr const char* showCrowd = "The whole population";

}
