#pragma once

#include "app/service/graphics.h"

namespace evoscope {

/// It starts Qt only when that is needed, and must not outlive main().
std::unique_ptr<Graphics> makeDesktopGraphics();

}
