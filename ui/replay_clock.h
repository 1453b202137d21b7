#pragma once

#include "ui/family_ui.h"

#include <QAction>
#include <QElapsedTimer>
#include <QTimer>

namespace evoscope {

/// Plays the shown member's episode: again and again while the run evolves, and otherwise once, so that a window at
/// rest uses no CPU.
class ReplayClock : public QObject {
    Q_OBJECT

public:
    ReplayClock(Scene& scene, QAction* playOrPause);

    /// Call when the scene has changed. A new episode starts playing, unless the user has paused.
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
    Episode m_followed;
    bool m_isStill = false;
    bool m_isHeld = false;
};

}
