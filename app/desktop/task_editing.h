#pragma once

#include "app/desktop/controller.h"

namespace evoscope {

/// New Task writes the template and starts it. When a task that was started is saved again, a restart is offered.
void connectTaskEditing(Controller& controller);

}
