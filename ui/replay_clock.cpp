#include "ui/replay_clock.h"

namespace evoscope {

ReplayClock::ReplayClock(Scene& scene, const Actions& actions) : m_scene(scene)
{
    m_timer.setInterval(30);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(actions.replayAgain, &QAction::triggered, this, [this] {
        m_isHeld = false;
        m_scene.replaySeconds = 0;
        play();
    });
    connect(&m_timer, &QTimer::timeout, this, &ReplayClock::tick);
    connect(actions.replay, &QAction::triggered, this, [this] {
        m_isHeld = m_timer.isActive();
        m_isHeld ? m_timer.stop() : play();
    });
}

bool ReplayClock::isLive() const
{
    return m_scene.run && m_scene.run->state == RunState::Running && !m_scene.cursor;
}

void ReplayClock::follow()
{
    const Snapshot* newest = m_scene.snapshot();
    if (!isLive() || !m_timer.isActive() || !newest)
        m_scene.playing = nullptr;
    else if (!m_scene.playing)
        m_scene.playing = m_scene.run->snapshots.rbegin()->second;

    const std::tuple subject(m_scene.member(), m_scene.focus.group, newest && m_scene.showsResult());
    const bool isAnother = std::exchange(m_subject, subject) != subject;
    const auto before = std::exchange(m_followed, episodeOf(m_scene).value_or(Episode()));
    if (m_isHeld || m_isStill)
        return;
    if (isAnother && m_followed.identity)
        m_scene.replaySeconds = 0;
    if ((before.identity != m_followed.identity || (isAnother && m_followed.identity)) && !m_timer.isActive())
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
    constexpr double longestBehind = 8;
    const bool isBehind = m_scene.episodeSnapshot() != m_scene.snapshot() && *m_scene.replaySeconds > longestBehind;
    if (!m_followed.identity || *m_scene.replaySeconds > m_followed.seconds + linger || isBehind) {
        m_scene.replaySeconds = 0;
        m_scene.playing = nullptr;
        if (!m_followed.identity || m_isStill || (m_scene.run->state != RunState::Running && !m_scene.isReviewing)) {
            m_scene.replaySeconds.reset();
            m_timer.stop();
        } else {
            follow();
        }
    }
    Q_EMIT ticked();
}

}
