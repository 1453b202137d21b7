#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct pcre2_real_code_8; // NOLINT(readability-identifier-naming)

namespace evoscope {

/// A regular expression over bytes, by PCRE2. The standard library's overflow the stack on long texts.
class Pattern {
public:
    /// The whole match, and then its groups. One that took no part is empty.
    using Match = std::vector<std::string_view>;

    explicit Pattern(std::string_view expression);

    std::optional<Match> find(std::string_view text, std::size_t from = 0) const;
    void forEach(std::string_view text, const std::function<void(const Match&)>& visit) const;
    std::string replace(std::string_view text, std::string_view replacement) const;

private:
    std::shared_ptr<pcre2_real_code_8> m_code;
};

}
