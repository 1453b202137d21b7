#pragma once

#include "ui/actions.h"
#include "ui/scene.h"

#include <QTimer>

namespace evoscope {

/// The one owner of the scene's cursor: scrubbing, stepping, and playing a run back as a film.
class Playhead : public QObject {
    Q_OBJECT

public:
    Playhead(Scene& scene, const Actions& actions);

    /// Empty follows the newest generation.
    void moveTo(std::optional<i64> generation);

Q_SIGNALS:
    void moved();

private:
    void place(std::optional<i64> generation);
    void skip(int snapshots);
    void setPlaying(bool isPlaying);

    Scene& m_scene;
    const Actions& m_actions;
    QTimer m_film;
};

}
