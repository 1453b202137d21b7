#pragma once

#include "app/experiments/studies/study_file.h"
#include "app/service/outputs.h"
#include "gpu/core/devices.h"

// What `tune`, `resume`, `info` and `export` do with a study.
namespace evoscope {

/// Runs it in the terminal to its end or an interrupt, writes the winner's settings to each of `best`, prints the
/// summary, and returns the exit status.
int driveStudy(Study& study, StudyWriter& writer, const DeviceRequest& device, int places,
               const std::vector<std::string>& best, bool wantsJson);

void printStudy(const Study& study, const Path& file, bool asJson, bool isRunning = false);

/// A picture, the trials as CSV, or as TOML the settings of a trial: from 1, or 0 for the winner.
void exportStudy(const Study& study, const Path& file, const Output& output, int trial);

}
