#pragma once

#include "app/service/run_channel.h"

namespace evoscope {

struct RemoteOptions {
    Computer computer;
    DeviceRequest device;
    std::vector<std::string> best;
    bool wantsJson = false;
    bool wantsBound = false;
};

/// As drive() does, but on another computer. `beginning` starts the run, or opens the copy of one that is under way.
int driveRemotely(const RunCommand& beginning, const RemoteOptions& options);

}
