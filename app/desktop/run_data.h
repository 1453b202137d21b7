#pragma once

#include "app/families/run_reader.h"
#include "app/runs/run_writer.h"
#include "ui/scene.h"

// Turns what a run reports into what the window shows.
namespace evoscope {

void describe(RunData& data, const Setup& setup);
void absorb(RunData& data, const Entry& entry);

/// For painting a stored run without a window.
std::shared_ptr<RunData> runDataOf(const RunRecord& record, const QString& name);

}
