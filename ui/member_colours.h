#pragma once

#include "ui/plots/canvas.h"

namespace evoscope {

/// A species keeps its colour, and shares it with none of the fifteen next older ones that live beside it.
QColor groupColour(const Scene& scene, int group);

/// By species if it has one and `byScore` is false, and otherwise from the best of the sample to the worst.
QColor memberColour(const Scene& scene, const Snapshot& snapshot, int member, bool byScore);

/// Such as "Member 12", "Species 3" and its score.
QStringList memberDescription(const Scene& scene, const Snapshot& snapshot, int member);

/// One row of the theme's sequential colours, from the worst to the best.
QImage sequentialRamp(const Theme& theme, int steps);

/// Says at `corner`, which is on its right, what the colours of members mean. Returns the width that it took.
double drawMemberKey(Canvas& canvas, QPointF corner, const Snapshot& snapshot, bool byScore);

inline constexpr const char* colourByScore = "Colour by score";

}
