#pragma once

#include "app/runs/input.h"

namespace evoscope {

/// Only what the user has just asked for may cause other files to be read, or a server to be asked.
enum class Fetching : bool { Forbidden, Allowed };

/// Gives a reader what the settings name beside the input. A run stores all of that, and so never needs it again.
class Attachments {
public:
    Attachments(const Input& input, Fetching fetching) : m_input(input), m_fetching(fetching) {}

    /// What the input holds for `identity`, or else what `fetch` returns. `kind` is one word.
    const std::string& get(const std::string& kind, std::string_view identity,
                           const std::function<std::string()>& fetch);

    /// The bytes of a file: as it is now if that may be read, and otherwise as it was.
    const std::string& file(const Path& path);

    bool mayFetch() const { return m_fetching == Fetching::Allowed; }

    std::map<std::string, std::string> takeUsed() { return std::move(m_used); }

private:
    const Input& m_input;
    Fetching m_fetching;
    std::map<std::string, std::string> m_used;
};

}
