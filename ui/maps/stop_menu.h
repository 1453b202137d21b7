#pragma once

#include "ui/views/view.h"

namespace evoscope {

/// Offers to start or end at the stop, to pin it to a vehicle, and to add a stop at the place.
void fillStopMenu(QMenu& menu, const Scene& scene, const Pointed& pointed, const SettingsUse& use);

}
