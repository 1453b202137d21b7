#pragma once

#include "app/families/code/source_file.h"

namespace evoscope {

/// Runs a user's code, and turns its crash into a TaskFailure. Nothing inside `work` is unwound after a crash.
void guarded(const SourceFile& source, const std::function<void()>& work);

}
