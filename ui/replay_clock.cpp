#include "ui/replay_clock.h"

namespace evoscope {

ReplayClock::ReplayClock(Scene& scene, QAction* playOrPause) : m_scene(scene)
{
    m_timer.setInterval(33);
    connect(&m_timer, &QTimer::timeout, this, &ReplayClock::tick);
    connect(playOrPause, &QAction::triggered, this, [this] {
        m_isHeld = m_timer.isActive();
        m_isHeld ? m_timer.stop() : play();
    });
}

void ReplayClock::follow()
{
    const auto before = std::exchange(m_followed, episodeOf(m_scene).value_or(Episode()));
    if (before.identity != m_followed.identity && !m_isHeld && !m_isStill && !m_timer.isActive())
        play();
}

void ReplayClock::setStill(bool isStill)
{
    m_isStill = isStill;
    if (!isStill)
        return;
    m_timer.stop();
    m_scene.replaySeconds.reset();
    Q_EMIT ticked();
}

void ReplayClock::play()
{
    m_sinceTick.start();
    m_timer.start();
}

void ReplayClock::tick()
{
    m_scene.replaySeconds = m_scene.replaySeconds.value_or(0) + double(m_sinceTick.restart()) / 1000;
    constexpr double linger = 0.5;
    if (!m_followed.identity || *m_scene.replaySeconds > m_followed.seconds + linger) {
        m_scene.replaySeconds = 0;
        if (!m_followed.identity || m_isStill || m_scene.run->state != RunState::Running) {
            m_scene.replaySeconds.reset();
            m_timer.stop();
        }
    }
    Q_EMIT ticked();
}

}
