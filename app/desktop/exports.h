#pragma once

#include "app/desktop/controller.h"

namespace evoscope {

/// Makes the window's actions for pictures, data and the clipboard work.
void connectExports(Controller& controller);

/// Never replaces a run or an input. Says what it has done in the status bar, and returns those words.
/// `what` is like "the champion of generation 5"; empty if that goes without saying.
QString writeExport(Controller& controller, const Path& path, const std::string& bytes, const QString& what = {});

void saveScreenshot(MainWindow& window, const Path& path);

}
