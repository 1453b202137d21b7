#pragma once

#include "app/service/graphics.h"

namespace evoscope {

/// Null if the program was built without the desktop.
inline Graphics* lentGraphics = nullptr;

/// Throws an InputError if there are none.
inline Graphics& graphics()
{
    if (!lentGraphics)
        throw InputError(
            "This Evoscope was built without the desktop, so it cannot draw. Open the run file in one that has it.");
    return *lentGraphics;
}

}
