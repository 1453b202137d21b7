#pragma once

#include "app/experiments/studies/study.h"

namespace evoscope {

std::string writeTrialsCsv(const Study& study);

/// Settings that repeat the first run of a trial, counted from 0; for a program, only its values. `file` is the
/// study's, which stands in for an input that has since changed.
std::string writeTrialToml(const Study& study, const Path& file, int trial);

}
