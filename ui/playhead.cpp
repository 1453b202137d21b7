#include "ui/playhead.h"

namespace evoscope {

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
    connect(&m_film, &QTimer::timeout, this, [this] {
        skip(1 + int(m_scene.run->snapshots.size() / 400));
        if (!m_scene.cursor)
            m_actions.play->setChecked(false);
    });
}

void Playhead::moveTo(std::optional<i64> generation)
{
    m_actions.play->setChecked(false);
    place(generation);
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
        return;
    }
    if (!m_scene.cursor)
        place(0);
    constexpr int filmMilliseconds = 8000;
    m_film.start(std::clamp(filmMilliseconds / int(m_scene.run->snapshots.size() + 1), 33, 400));
}

}
