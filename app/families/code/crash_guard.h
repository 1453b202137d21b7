#pragma once

#include "app/families/code/source_file.h"

namespace evoscope {

/// Runs a user's code, and turns its crash into a TaskFailure. Nothing inside `work` is unwound after a crash.
void guarded(const SourceFile& source, const std::function<void()>& work);

/// Throws an InputError if `observe` writes more inputs than are named. In a kernel, an input too many would overwrite
/// something else without any sign.
void requireNamedInputs(const SourceFile& source, int named, const std::function<void(float*)>& observe);

}
