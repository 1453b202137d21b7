#pragma once

#include "app/service/graphics.h"

namespace evoscope {

/// Throws an InputError if the output could not be written for such a run: better before it than after.
void checkOutput(const Output& output, const Setup& setup);

/// Throws an InputError unless there are no labels, or one for each of the `things` that are compared.
void requireLabelCount(const Output& output, std::size_t count, const char* things);

/// Returns the generation that was written.
i64 writeOutput(const Output& output, const std::vector<Path>& runs);

/// The same for a run in memory, without reading any run file. `file` is where it is kept, and may be empty.
i64 writeOutput(const Output& output, RunRecord record, const Path& file);

}
