#pragma once

#include "app/runs/run_spec.h"
#include "ui/tour_draft.h"

namespace evoscope {

std::string editedTitle(const Input& input);

/// A run of the draft's cities, from the draft's route, and otherwise like `setup`. Its input is a generated table
/// that keeps the user's own columns.
RunSpec editedSpec(const Setup& setup, const TourDraft& draft);

}
