#pragma once

#include "app/runs/run_spec.h"

namespace evoscope {

/// What a settings file asks for. Any part may be missing.
struct SettingsFile {
    std::string input;
    std::string algorithm;
    Settings stop; ///< The stopping rules.
    Settings settings;
    SettingChanges changes;
    std::map<std::string, std::string> places; ///< Where each key stands, as "file:line".
    std::vector<std::string> warnings;
    std::optional<double> inputs; ///< Of the network that the file was written for, if it says.
    std::optional<double> outputs;
};

SettingsFile readToml(const std::string& name, std::string_view text);

/// Settings that repeat a run, up to the rules in `stop`.
std::string writeToml(const Setup& setup, const std::string& input, const Settings& stop);

std::string tomlKey(const std::string& name);

/// The input's own name where that still reads the same, and otherwise `copy`, the run file that holds it.
std::string nameToFind(const Input& input, const Path& copy);

}
