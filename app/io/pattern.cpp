#include "app/io/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdexcept>

namespace evoscope {

Pattern::Pattern(std::string_view expression)
{
    int error = 0;
    PCRE2_SIZE offset = 0;
    m_code = {
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(), 0, &error, &offset, nullptr),
        pcre2_code_free};
    if (!m_code)
        throw std::logic_error("A regular expression has a fault at " + std::to_string(offset) + ".");
}

std::optional<Pattern::Match> Pattern::find(std::string_view text, std::size_t from) const
{
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
        pcre2_match_data_create_from_pattern(m_code.get(), nullptr), pcre2_match_data_free);
    const int groups =
        pcre2_match(m_code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from, 0, data.get(), nullptr);
    if (groups <= 0)
        return std::nullopt;
    const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(data.get());
    Match match(pcre2_get_ovector_count(data.get()));
    for (int group = 0; group < groups; ++group, ends += 2)
        match[group] = ends[0] == PCRE2_UNSET ? std::string_view() : text.substr(ends[0], ends[1] - ends[0]);
    return match;
}

void Pattern::forEach(std::string_view text, const std::function<void(const Match&)>& visit) const
{
    for (std::size_t from = 0; const auto match = find(text, from);) {
        visit(*match);
        from = match->front().data() - text.data() + std::max<std::size_t>(match->front().size(), 1);
    }
}

std::string Pattern::replace(std::string_view text, std::string_view replacement) const
{
    std::string result;
    std::size_t kept = 0;
    forEach(text, [&](const Match& match) {
        const auto start = std::size_t(match[0].data() - text.data());
        result.append(text.substr(kept, start - kept)).append(replacement);
        kept = start + match[0].size();
    });
    return result.append(text.substr(kept));
}

}
