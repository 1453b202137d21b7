#pragma once

// What the window shows of any run that keeps an archive or a front, whatever its family.

#include "ui/family_ui.h"

namespace evoscope {

ViewKind archiveView();
ViewKind frontView();

template <Keeps kind>
bool keeps(const RunData& run)
{
    return run.algorithm.keeps == kind;
}

/// Of its descriptors, or of its objectives.
QStringList measureNames(const RunData& run);

/// A member's measures, and any fresh score. Empty for other runs.
Facts varietyFacts(const RunData& run, const Variety& variety, int member);

/// Empty for other runs.
Facts varietyHeadline(const RunData& run, const Statistics& shown);

/// Shows the member's figures and its picture beside the pointer, and lets a click choose it.
void pointAtMember(Canvas& canvas, const Snapshot& snapshot, int member);

/// A strip of the theme's sequential colours, from `worst` to `best`, in the top right corner.
void drawColourScale(Canvas& canvas, const QString& name, double worst, double best);

}
