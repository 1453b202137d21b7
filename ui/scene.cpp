#include "ui/scene.h"

#include "gpu/tasks/replay.h"

namespace evoscope {
namespace {

Pictures::const_iterator shownPicture(const Scene& scene)
{
    const Pictures& pictures = scene.run->pictures;
    const auto after = scene.cursor ? pictures.upper_bound(*scene.cursor) : pictures.end();
    return after == pictures.begin() ? after : std::prev(after);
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

const Snapshot* Scene::picture() const
{
    return !run || run->pictures.empty() ? nullptr : shownPicture(*this)->second.get();
}

const Snapshot* Scene::previousPicture() const
{
    if (!picture() || shownPicture(*this) == run->pictures.begin())
        return nullptr;
    return std::prev(shownPicture(*this))->second.get();
}

i64 Scene::generation() const
{
    if (!run)
        return 0;
    return cursor && picture() ? picture()->generation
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
    const Snapshot* shown = picture();
    if (!shown)
        return {};
    for (i64 slot = 0; slot < i64(shown->species.size()); ++slot) {
        if (shown->species[slot].id == focus.species)
            return shown->speciesChampions.network(slot);
    }
    return shown->network;
}

}
