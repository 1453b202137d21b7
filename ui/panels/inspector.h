#pragma once

#include "ui/scene.h"

#include <QWidget>

class QLabel;

namespace evoscope {

/// The facts of what was clicked. It shows only while there is something.
class Inspector : public QWidget {
public:
    explicit Inspector(const Scene& scene);

    void refresh();

private:
    const Scene& m_scene;
    QLabel* m_title;
    QLabel* m_names;
    QLabel* m_values;
};

}
