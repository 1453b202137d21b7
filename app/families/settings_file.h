#pragma once

#include "app/families/setup.h"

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

    /// Warns of what does not fit the problem. It may be empty.
    std::function<std::vector<std::string>(const Problem&)> review;
};

SettingsFile readToml(const std::string& name, std::string_view text);

/// Settings that repeat a run, up to the rules in `stop`.
std::string writeToml(const Setup& setup, const std::string& input, const Settings& stop);

std::string tomlKey(const std::string& name);

/// The input's own name where that still reads the same, and otherwise `copy`, the run file that holds it.
std::string nameToFind(const Input& input, const Path& copy);

}
