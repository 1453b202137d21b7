#pragma once

#include "app/families/settings_file.h"

namespace evoscope {

bool isNeatPythonConfig(std::string_view text);

/// Translates neat-python's settings into ours. Each key that cannot be honoured is named in a warning.
SettingsFile readNeatPythonConfig(const std::string& name, std::string_view text);

}
