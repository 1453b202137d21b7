#pragma once

#include "app/families/setup.h"
#include "app/runs/stop.h"
#include "gpu/core/devices.h"

namespace evoscope {

/// A run as the user asks for it, on the command line or in the window, before any file is read.
struct Request {
    std::string input; ///< A built-in name, or a file: a problem, settings, or a run or study whose problem is taken.
    std::string algorithm;
    Path config;
    Settings settings;
    Settings stop; ///< The stopping rules.
    DeviceRequest device;
    Path output;                          ///< Empty keeps the run in the user's data folder.
    Trust trust = Trust::Withheld;        ///< For code that a file names. Code that `input` names needs none.
    Path programFolder;                   ///< Where a program that `input` names starts, if not in the current folder.
    std::vector<std::string> omittedKeys; ///< Settings to leave out, wherever they were given.
    std::shared_ptr<const Input> given;   ///< An input that is in memory already, in place of `input`.
};

struct Plan {
    Setup setup;
    StopRules rules;
    Settings stop; ///< The rules as they were given.
};

/// Reads the files. The request's own values win over those of a settings file.
Plan makePlan(const Request& request);

/// The first half of that: nothing is checked yet, and no code is run. The plan's setup has only a spec.
Plan gatherPlan(const Request& request);

/// prepare(), with the files and the server that the settings name. A warm_start that names a file becomes that file's
/// solution. Only for what the user has just asked for: the settings of a stored run never cause a file to be read.
Setup prepareWithFiles(RunSpec spec);

/// The same step for a problem that cannot be prepared here. The file must be a run.
void readWarmStartFromRun(Settings& settings);

/// A folder, unless a built-in problem has that name too.
bool isSweepFolder(const std::string& argument);

}
