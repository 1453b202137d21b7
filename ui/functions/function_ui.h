#pragma once

#include "gpu/functions/family.h"
#include "ui/family_ui.h"

namespace evoscope {

ViewKind landscapeView();
ViewKind variablesView();

/// For a view's choice among them.
QStringList variableNames(const RunData& run);

/// A recorded run may have only scores.
bool hasVariables(const RunData& run);

}
