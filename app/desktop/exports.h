#pragma once

#include "app/desktop/controller.h"

namespace evoscope {

/// Makes the window's actions for pictures, data and the clipboard work.
void connectExports(Controller& controller);

void saveScreenshot(MainWindow& window, const Path& path);

}
