#pragma once

#include "ui/scene.h"

#include <QStatusBar>

class QLabel;

namespace evoscope {

/// The device, its memory, the speed, and whether the run is saved.
class StatusBar : public QStatusBar {
public:
    StatusBar();

    /// `run` may be null.
    void describe(const RunData* run);

private:
    std::array<QLabel*, 4> m_labels{};
};

}
