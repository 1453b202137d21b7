#pragma once

#include <QWidget>

class QLabel;
class QSlider;

namespace evoscope {

/// From one generation a second to flat out, which is a pace of 0.
class PaceControl : public QWidget {
    Q_OBJECT

public:
    PaceControl();

    void setPace(double pace);
    void nudge(int steps);

Q_SIGNALS:
    void paceChosen(double pace);

private:
    QSlider* m_slider;
    QLabel* m_value;
};

}
