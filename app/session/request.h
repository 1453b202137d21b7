#pragma once

#include "app/runs/recipe.h"
#include "app/runs/stop.h"
#include "gpu/devices.h"

namespace evoscope {

/// A run as the user asks for it, on the command line or in the window, before any file is read.
struct Request {
    std::string input; ///< A built-in name, or a file: a problem, settings, or a run whose problem is taken.
    std::string algorithm;
    Path config;
    Settings settings;
    Settings stop; ///< generations, seconds and target.
    DeviceRequest device;
    Path output; ///< Empty keeps the run in the user's data folder.
};

struct Plan {
    Setup setup;
    StopRules rules;
};

/// Reads the files. The request's own values win over those of a settings file.
Plan makePlan(const Request& request);

StopRules parseStopRules(const Settings& stop);

bool isRunPath(const Path& path);

}
