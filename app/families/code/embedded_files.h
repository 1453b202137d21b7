#pragma once

#include <map>
#include <string>

namespace evoscope {

/// The files that resources/cmake/Embed.cmake puts inside the program, by their paths in the source tree.
const std::map<std::string, std::string_view>& embeddedFiles();

}
