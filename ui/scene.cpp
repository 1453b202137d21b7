#include "ui/scene.h"

namespace evoscope {
namespace {

Snapshots::const_iterator shownSnapshot(const Scene& scene)
{
    return snapshotAt(scene.run->snapshots, scene.cursor);
}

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

std::optional<int> Scene::member() const
{
    const Snapshot* shown = snapshot();
    return shown && focus.generation == shown->generation && focus.member < std::ssize(shown->members) ? focus.member
                                                                                                       : std::nullopt;
}

bool Scene::showsResult() const
{
    const bool isAtEnd = !snapshot() || snapshot() == run->snapshots.rbegin()->second.get();
    return isAtEnd && (run->state == RunState::Finished || run->state == RunState::Failed);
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

}
