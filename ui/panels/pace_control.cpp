#include "ui/panels/pace_control.h"

#include "ui/panels/widgets.h"

#include <QSlider>

namespace evoscope {
namespace {

constexpr std::array<double, 9> paces{1, 2, 5, 10, 20, 50, 200, 1000, 0};

}

PaceControl::PaceControl() : m_slider(new QSlider(Qt::Horizontal)), m_value(plainLabel())
{
    setToolTip("The most generations a second ([ and ])");
    m_slider->setAccessibleName("Pace");
    m_slider->setRange(0, paces.size() - 1);
    m_slider->setPageStep(1);
    m_slider->setFixedWidth(90);
    m_slider->setFocusPolicy(Qt::TabFocus);
    connect(m_slider, &QSlider::valueChanged, this, [this](int index) { Q_EMIT paceChosen(paces[index]); });

    auto* layout = spaced(new QHBoxLayout(this));
    layout->addSpacing(12);
    layout->addWidget(plainLabel("Pace", "note"));
    layout->addWidget(m_slider);
    layout->addWidget(m_value);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void PaceControl::setPace(double pace)
{
    const QSignalBlocker blocker(m_slider);
    m_slider->setValue(int(std::find(paces.begin(), paces.end() - 1, pace) - paces.begin()));
    m_value->setMinimumWidth(m_value->fontMetrics().horizontalAdvance("Flat out") +
                             6); // So that the timeline holds still.
    m_value->setText(pace > 0 ? QString("%1/s").arg(pace) : "Flat out");
}

void PaceControl::nudge(int steps)
{
    m_slider->setValue(m_slider->value() + steps);
}

}
