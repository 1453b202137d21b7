#include "app/families/attachments.h"

#include "gpu/core/errors.h"

namespace evoscope {
namespace {

std::string attachmentName(const std::string& kind, std::string_view identity)
{
    return kind + "-" + sha256(identity).substr(0, 16);
}

}

const std::string& Attachments::get(const std::string& kind, std::string_view identity,
                                    const std::function<std::string()>& fetch)
{
    const std::string name = attachmentName(kind, identity);
    if (const auto stored = m_input.attachments.find(name); stored != m_input.attachments.end())
        return m_used[name] = stored->second;
    if (m_fetching == Fetching::Forbidden)
        throw InputError(m_input.name, 0,
                         "the run does not hold the " + kind +
                             " that these settings call for. Start a new run for them.");
    return m_used[name] = fetch();
}

const std::string& Attachments::file(const Path& path)
{
    if (std::error_code ignored; m_fetching == Fetching::Allowed && is_regular_file(path, ignored))
        return m_used[attachmentName("file", path.native())] = readUnpacked(path);
    return get("file", path.native(), [&] { return readUnpacked(path); });
}

}
