#pragma once

#include "app/families/code/source_file.h"

namespace evoscope {

/// Compiles the source for the CPU, and returns the address of `symbol` in it. The code stays loaded, because what is
/// shown of a run outlives the run.
void* compileForHost(const SourceFile& source, const char* symbol, const std::vector<std::string>& options = {});

bool hasHostCompiler();

}
