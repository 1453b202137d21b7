#include "app/io/sheets/xml.h"

#include "app/io/encodings.h"
#include "app/io/pattern.h"
#include "gpu/core/errors.h"

#include <algorithm>

namespace evoscope {
namespace {

/// The next in the order of the document, without recursion, which a deep file could overflow.
pugi::xml_node nodeAfter(pugi::xml_node node, pugi::xml_node root, bool enters)
{
    if (enters && !node.first_child().empty())
        return node.first_child();
    while (node != root && node.next_sibling().empty())
        node = node.parent();
    return node == root ? pugi::xml_node() : node.next_sibling();
}

void dropPrefix(auto named)
{
    const std::string_view name = named.name();
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos)
        named.set_name(std::string(name.substr(colon + 1)).c_str());
}

}

pugi::xml_document parseXml(const std::string& name, std::string_view text)
{
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
    if (!result)
        throw InputError(name, 1 + std::ranges::count(text.substr(0, result.offset), '\n'),
                         std::string("the XML is damaged (") + result.description() + ").");
    for (pugi::xml_node node = document; !node.empty(); node = nodeAfter(node, document, true)) {
        dropPrefix(node);
        for (const pugi::xml_attribute attribute : node.attributes())
            dropPrefix(attribute);
    }
    return document;
}

std::vector<pugi::xml_node> elementsCalled(pugi::xml_node root, std::string_view name)
{
    std::vector<pugi::xml_node> found;
    for (pugi::xml_node node = root.first_child(); !node.empty(); node = nodeAfter(node, root, node.name() != name)) {
        if (node.name() == name)
            found.push_back(node);
    }
    return found;
}

std::string xmlText(const std::string& text)
{
    static const Pattern unwritable(R"([\x00-\x1f]|\xef\xbf[\xbe\xbf])");
    return unwritable.replace(validUtf8(text), "");
}

}
