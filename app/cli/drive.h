#pragma once

#include "app/service/outputs.h"
#include "app/service/run.h"

namespace evoscope {

/// Runs in the terminal until a rule is met or the user interrupts, saves, writes `outputs` and prints the summary.
/// Returns the exit status.
int drive(std::unique_ptr<Run> run, const std::vector<Output>& outputs, bool wantsJson, bool wantsBound = false);

/// The end of that, for a run that rests. Without outputs, the record needs only its last snapshot. Returns whether all
/// outputs were written.
bool reportResult(const RunRecord& record, const Path& file, const std::vector<Output>& outputs, bool wantsJson,
                  bool wantsBound);

/// Says what the user should know, and starts the run's file.
std::unique_ptr<Run> begin(Setup setup, const StopRules& rules, const DeviceRequest& device, const Path& output);

/// Throws an InputError for one that could not be written.
std::vector<Output> championOutputs(const std::vector<std::string>& paths, const Setup& setup);

}
