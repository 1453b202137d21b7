#pragma once

#include "app/desktop/controller.h"

namespace evoscope {

/// Makes Run, Step, Restart, the parameters and the pace work on the run in front.
void connectRunControls(Controller& controller);

}
