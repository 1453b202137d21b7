#pragma once

#include "ui/actions.h"
#include "ui/family_ui.h"

#include <QAction>
#include <QElapsedTimer>
#include <QTimer>

namespace evoscope {

/// Plays the shown member's episode: again and again while the run evolves, and otherwise once, so that a window at
/// rest uses no CPU. While generations come, it lets one finish its episode before it moves on to the newest.
class ReplayClock : public QObject {
    Q_OBJECT

public:
    ReplayClock(Scene& scene, const Actions& actions);

    /// Call when the scene has changed. A new episode starts playing, unless the user has paused.
    void follow();

    /// While it is still, an episode plays only when the user asks, and once.
    void setStill(bool isStill);

Q_SIGNALS:
    void ticked();

private:
    void play();
    void tick();
    bool isLive() const;

    Scene& m_scene;
    QTimer m_timer;
    QElapsedTimer m_sinceTick;
    Episode m_followed;
    std::tuple<std::optional<int>, std::optional<int>, bool>
        m_subject; ///< The member, the group, and whether it is the result.
    bool m_isStill = false;
    bool m_isHeld = false;
};

}
