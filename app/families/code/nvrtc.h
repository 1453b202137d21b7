#pragma once

#include "app/families/code/source_file.h"

namespace evoscope {

/// Machine code for a GPU of this compute capability, or PTX if NVRTC is older than the GPU. It needs no GPU.
/// NVRTC is loaded on demand; without it, this throws a DeviceError. A `macro` is defined for the source.
std::string compileForGpu(const SourceFile& source, int capability, const std::string& macro = {});

bool hasNvrtc();

}
