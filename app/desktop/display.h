#pragma once

namespace evoscope {

/// Starts Qt's widgets, if that has not happened yet, and returns whether there is a screen. With `wantsScreen` false
/// or no display to be had, they paint in memory.
bool startWidgets(bool wantsScreen);

/// Before main() returns.
void stopWidgets();

}
