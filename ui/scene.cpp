#include "ui/scene.h"

#include "gpu/tasks/replay.h"

namespace evoscope {
namespace {

Snapshots::const_iterator shownSnapshot(const Scene& scene)
{
    const Snapshots& snapshots = scene.run->snapshots;
    const auto after = scene.cursor ? snapshots.upper_bound(*scene.cursor) : snapshots.end();
    return after == snapshots.begin() ? after : std::prev(after);
}

}

QString RunData::scoreName() const
{
    if (!problem.tour)
        return "Fitness";
    if (problem.tour->unit.empty())
        return "Length";
    return QString(problem.tour->isGeographic ? "Straight-line %1" : "Length, %1").arg(problem.tour->unit.c_str());
}

std::optional<double> RunData::goalScore() const
{
    return problem.tour ? problem.tour->optimum : problem.task->mark;
}

const Snapshot* Scene::snapshot() const
{
    return !run || run->snapshots.empty() ? nullptr : shownSnapshot(*this)->second.get();
}

const Snapshot* Scene::previousSnapshot() const
{
    if (!snapshot() || shownSnapshot(*this) == run->snapshots.begin())
        return nullptr;
    return std::prev(shownSnapshot(*this))->second.get();
}

i64 Scene::generation() const
{
    if (!run)
        return 0;
    return cursor && snapshot() ? snapshot()->generation
                                : std::min(cursor.value_or(run->history.generations()), run->history.generations());
}

std::vector<const RunData*> Scene::overlay() const
{
    std::vector<const RunData*> shown;
    for (const auto& other : runs) {
        if (other != run && other->isOverlaid && other->isLoaded() && (overlaysAnyProblem || other->hasProblemOf(*run)))
            shown.push_back(other.get());
    }
    shown.push_back(run.get());
    return shown;
}

std::shared_ptr<const Replay> Scene::replay() const
{
    const Network shown = network();
    return shown.isEmpty() || !run->replayOf ? nullptr : run->replayOf(shown);
}

int Scene::replayStep(const Replay& replay) const
{
    const int last = int(replay.frames.size()) - 1;
    return replaySeconds ? std::min(int(*replaySeconds * replay.stepsPerSecond), last) : last;
}

Network Scene::network() const
{
    const Snapshot* shown = snapshot();
    if (!shown)
        return {};
    for (i64 slot = 0; slot < i64(shown->species.size()); ++slot) {
        if (shown->species[slot].id == focus.group)
            return shown->speciesChampions.network(slot);
    }
    return shown->network;
}

}
