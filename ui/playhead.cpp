#include "ui/playhead.h"

namespace evoscope {

std::map<i64, double> filmSeconds(const RunData& run)
{
    constexpr double evenShare = 0.3;
    const auto levelOf = [&](const Snapshot& snapshot) {
        return run.problem.objective.spansMagnitudes && snapshot.best > 0 ? std::log(snapshot.best) : snapshot.best;
    };
    std::map<i64, double> seconds;
    double total = 0;
    double before = NAN;
    for (const auto& [generation, snapshot] : run.snapshots) {
        // The root keeps the first few leaps from taking all the time.
        const double gain = std::sqrt(std::abs(levelOf(*snapshot) - std::exchange(before, levelOf(*snapshot))));
        total += seconds[generation] = std::isfinite(gain) ? gain : 0;
    }
    const auto count = double(seconds.size());
    for (auto& [generation, share] : seconds)
        share = std::min(8.0, 2 * count) * (total > 0 ? std::lerp(share / total, 1 / count, evenShare) : 1 / count);
    return seconds;
}

Playhead::Playhead(Scene& scene, const Actions& actions) : m_scene(scene), m_actions(actions)
{
    actions.live->setChecked(true);
    connect(actions.live, &QAction::triggered, this, [this] { moveTo({}); });
    connect(actions.first, &QAction::triggered, this, [this] { moveTo(0); });
    for (const auto& [action, snapshots] : {std::pair(actions.previous, -1), std::pair(actions.next, 1)}) {
        connect(action, &QAction::triggered, this, [this, snapshots = snapshots] {
            m_actions.play->setChecked(false);
            skip(snapshots);
        });
    }
    connect(actions.play, &QAction::toggled, this, &Playhead::setPlaying);
    connect(&m_film, &QTimer::timeout, this, &Playhead::tick);
}

void Playhead::moveTo(std::optional<i64> generation)
{
    m_actions.play->setChecked(false);
    place(generation);
}

void Playhead::review()
{
    if (m_scene.cursor || m_scene.run->snapshots.size() < 2 || m_actions.reduceMotion->isChecked())
        return;
    m_scene.isReviewing = true;
    m_actions.play->setChecked(true);
}

void Playhead::endReview()
{
    if (m_scene.isReviewing)
        moveTo({});
}

void Playhead::tick()
{
    const std::map<i64, double> seconds = filmSeconds(*m_scene.run);
    const auto shown = m_scene.snapshot() ? seconds.find(m_scene.snapshot()->generation) : seconds.end();
    auto next = shown;
    for (m_secondsShown += double(m_sinceTick.restart()) / 1000;
         next != seconds.end() && m_secondsShown >= next->second; ++next)
        m_secondsShown -= next->second;
    if (next == seconds.end() || std::next(next) == seconds.end())
        moveTo({});
    else if (next != shown)
        place(next->first);
}

void Playhead::place(std::optional<i64> generation)
{
    m_scene.cursor = generation;
    m_actions.live->setChecked(!generation);
    Q_EMIT moved();
}

void Playhead::skip(int snapshots)
{
    if (!m_scene.snapshot()) {
        place({});
        return;
    }
    const Snapshots& all = m_scene.run->snapshots;
    auto snapshot = all.find(m_scene.snapshot()->generation);
    std::ranges::advance(snapshot, snapshots, snapshots < 0 ? all.begin() : all.end());
    place(snapshot == all.end() ? std::nullopt : std::optional(snapshot->first));
}

void Playhead::setPlaying(bool isPlaying)
{
    if (!isPlaying) {
        m_film.stop();
        if (std::exchange(m_scene.isReviewing, false))
            Q_EMIT moved();
        return;
    }
    if (!m_scene.cursor)
        place(0);
    m_secondsShown = 0;
    m_sinceTick.start();
    m_film.start(33);
}

}
