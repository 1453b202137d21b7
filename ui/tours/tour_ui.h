#pragma once

#include "gpu/tours/family.h"
#include "gpu/tours/tour_draft.h"
#include "ui/family_ui.h"

namespace evoscope {

ViewKind tourView();
void paintTourThumbnail(Canvas& canvas, int member);
std::vector<Example> tourExamples();

std::shared_ptr<Editor> makeCityEditor(const Scene& scene);

/// Null unless the cities are being edited.
const TourDraft* draftOf(const Scene& scene);

}
