#pragma once

#include "app/families/networks/outline.h"
#include "app/runs/input.h"

namespace evoscope {

/// A task's source or a program. Only a trusted input is compiled or started; any other is built from its outline,
/// and can be shown but not evolved.
OutlinedTask loadOwnTask(const Input& input, Declarations& declare);

}
