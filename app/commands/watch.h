#pragma once

#include "app/session/request.h"

#include <functional>

namespace evoscope {

class Controller;

/// Shows the window until it is closed, and returns the exit status. `begin` opens or starts what it first shows.
int watch(const DeviceRequest& device, const std::function<void(Controller&)>& begin);

struct WatchOptions {
    std::vector<std::string> best;
    Path screenshot;
    bool wantsJson = false;
};

/// `evoscope run --window`. For a script, which has asked for JSON or has no screen, the window closes with the run.
int watchRun(const Request& request, const WatchOptions& options);

}
