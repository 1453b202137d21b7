#pragma once

class QMainWindow;

namespace evoscope {

/// Lets the user find any enabled entry of the window's menus by typing, and returns at once.
void showCommandPalette(QMainWindow& window);

}
