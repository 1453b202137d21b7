#pragma once

#include "ui/scene.h"

#include <QWidget>

namespace evoscope {

/// The few numbers that say where a run stands.
class Headline : public QWidget {
public:
    explicit Headline(const Scene& scene);

protected:
    void paintEvent(QPaintEvent*) override;

private:
    const Scene& m_scene;
};

}
