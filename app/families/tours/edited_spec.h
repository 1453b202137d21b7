#pragma once

#include "app/families/setup.h"
#include "gpu/tours/tour_draft.h"

namespace evoscope {

/// A run of the draft's cities, from the draft's route, and otherwise like `setup`. Its input is a generated table
/// that keeps the user's own columns.
RunSpec editedSpec(const Setup& setup, const TourDraft& draft);

}
