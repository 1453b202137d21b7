#include "ui/panels/status_bar.h"

#include "ui/labels.h"
#include "ui/numbers.h"
#include "ui/panels/widgets.h"
#include "ui/plots/canvas.h"

namespace evoscope {

StatusBar::StatusBar()
{
    setSizeGripEnabled(false);
    for (QLabel*& label : m_labels)
        addWidget(label = plainLabel());
    addPermanentWidget(m_labels.back());
}

void StatusBar::describe(const RunData* run)
{
    const bool isRunning = run && run->state == RunState::Running && run->generationsPerSecond > 0;
    m_labels[0]->setText(run ? shortened(run->device, 48) : QString());
    m_labels[1]->setText(run && run->deviceBytes > 0 ? QLocale().formattedDataSize(run->deviceBytes, 1) : QString());
    m_labels[2]->setText(isRunning ? formatNumber(run->generationsPerSecond, 2) + " generations/s" : QString());
    m_labels[3]->setText(run ? Canvas::elided(run->saveState, 420, 13) : QString());
}

}
