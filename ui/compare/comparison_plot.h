#pragma once

#include "gpu/tuning/comparison.h"
#include "ui/plots/plot.h"

namespace evoscope {

LegendEntry lookOf(const Comparison& comparison, int group, const Theme& theme);

/// Each group's median, over the band that holds the middle half of its runs.
void paintComparison(Canvas& canvas, const Comparison& comparison, Against against);

}
