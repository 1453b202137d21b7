#pragma once

#include <functional>
#include <string>

namespace evoscope {

/// Runs a user's code, and turns its crash into a TaskFailure. Nothing inside `work` is unwound after a crash.
void guarded(const std::string& taskName, const std::function<void()>& work);

}
