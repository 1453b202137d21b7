#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

namespace evoscope {

/// From UTF-8. Elements and attributes lose the prefixes of their namespaces, which differ from program to program.
pugi::xml_document parseXml(const std::string& name, std::string_view text);

/// In the order of the document, at any depth, but not inside one another.
std::vector<pugi::xml_node> elementsCalled(pugi::xml_node root, std::string_view name);

/// Without the characters that XML has no way to write.
std::string xmlText(const std::string& text);

}
