#include "ui/playhead.h"

namespace evoscope {

Playhead::Playhead(Scene& scene, const Actions& actions) : m_scene(scene), m_actions(actions)
{
    actions.live->setChecked(true);
    connect(actions.live, &QAction::triggered, this, [this] { moveTo({}); });
    connect(actions.first, &QAction::triggered, this, [this] { moveTo(0); });
    for (const auto& [action, pictures] : {std::pair(actions.previous, -1), std::pair(actions.next, 1)}) {
        connect(action, &QAction::triggered, this, [this, pictures = pictures] {
            m_actions.play->setChecked(false);
            skip(pictures);
        });
    }
    connect(actions.play, &QAction::toggled, this, &Playhead::setPlaying);
    connect(&m_film, &QTimer::timeout, this, [this] {
        skip(1 + int(m_scene.run->pictures.size() / 400));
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

void Playhead::skip(int pictures)
{
    if (!m_scene.picture()) {
        place({});
        return;
    }
    const Pictures& all = m_scene.run->pictures;
    auto picture = all.find(m_scene.picture()->generation);
    std::ranges::advance(picture, pictures, pictures < 0 ? all.begin() : all.end());
    place(picture == all.end() ? std::nullopt : std::optional(picture->first));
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
    m_film.start(std::clamp(filmMilliseconds / int(m_scene.run->pictures.size() + 1), 33, 400));
}

}
