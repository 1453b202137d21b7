#pragma once

#include "app/service/graphics.h"

namespace evoscope {

// These show the window until it is closed, and return the exit status.

int openWindow(const Computer& computer, const DeviceRequest& device, const std::vector<std::string>& inputs,
               Trust trust);

struct WatchOptions {
    std::vector<std::string> best;
    Path screenshot;
    bool wantsJson = false;
    Computer computer;
};

/// `evoscope run --window`. For a script, which has asked for JSON or has no screen, the window closes with the run.
int watchRun(const Request& request, const WatchOptions& options);

}
