#pragma once

#include "ui/plots/plot.h"

namespace evoscope {

/// One column of a history, as a curve over the generations.
struct Trend {
    const History* history;
    Column column;
    LegendEntry look;
};

/// On an axis that starts at zero.
void paintTrends(Canvas& canvas, const QString& title, const std::vector<Trend>& trends);

}
