#pragma once

#include "ui/actions.h"
#include "ui/scene.h"

#include <QWidget>

class QFormLayout;
class QLabel;

namespace evoscope {

/// The facts of what was clicked, and what can be done with it.
class Inspector : public QWidget {
public:
    Inspector(const Scene& scene, const Actions& actions);

    /// Returns whether there is something to show.
    bool refresh();

    /// A line for each, with its name first.
    QString text() const { return m_text; }

private:
    const Scene& m_scene;
    QLabel* m_title;
    QFormLayout* m_facts;
    QWidget* m_replay;
    QString m_text;
};

}
