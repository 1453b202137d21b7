#pragma once

#include "ui/actions.h"
#include "ui/scene.h"

#include <QElapsedTimer>
#include <QTimer>

namespace evoscope {

/// For how long a film of about eight seconds shows each snapshot: longer where the run improves more.
std::map<i64, double> filmSeconds(const RunData& run);

/// The one owner of the scene's cursor: scrubbing, stepping, and playing a run back as a film.
class Playhead : public QObject {
    Q_OBJECT

public:
    Playhead(Scene& scene, const Actions& actions);

    /// Empty follows the newest generation.
    void moveTo(std::optional<i64> generation);

    /// Plays back a run that ended too soon to be watched. Its result stays in the headline.
    void review();

    /// Goes to the result, if that is under way.
    void endReview();

Q_SIGNALS:
    void moved();

private:
    void place(std::optional<i64> generation);
    void skip(int snapshots);
    void setPlaying(bool isPlaying);
    void tick();

    Scene& m_scene;
    const Actions& m_actions;
    QTimer m_film;
    QElapsedTimer m_sinceTick;
    double m_secondsShown = 0; ///< Of the snapshot at the cursor.
};

}
