#pragma once

#include "ui/scene.h"

#include <QAction>
#include <QElapsedTimer>
#include <QTimer>

namespace evoscope {

/// Plays the shown network's episode: again and again while the run evolves, and otherwise once, so that a window at
/// rest uses no CPU.
class ReplayClock : public QObject {
    Q_OBJECT

public:
    ReplayClock(Scene& scene, QAction* playOrPause);

    /// Call when the scene has changed. A new network starts playing, unless the user has paused.
    void follow();

    /// While it is still, an episode plays only when the user asks, and once.
    void setStill(bool isStill);

Q_SIGNALS:
    void ticked();

private:
    void play();
    void tick();

    Scene& m_scene;
    QTimer m_timer;
    QElapsedTimer m_sinceTick;
    std::shared_ptr<const Replay> m_followed;
    bool m_isStill = false;
    bool m_isHeld = false;
};

}
