#include "gpu/core/text.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

template <class Number>
std::optional<Number> parseWhole(std::string_view text)
{
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return number;
}

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter != b[j - 1]);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}

std::string_view trimmed(std::string_view text)
{
    const auto isBlank = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string lowercase(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
    }
    return lower;
}

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> parts;
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator)
{
    return fmt::to_string(fmt::join(parts, separator));
}

std::string inQuotes(std::string_view text)
{
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && length < text.size() && (u8(text[length]) & 0xc0) == 0x80)
        --length; // Not inside a UTF-8 character.
    std::string shown(text.substr(0, length));
    std::ranges::replace_if(shown, [](char letter) { return u8(letter) < ' '; }, '?');
    return "'" + shown + (length < text.size() ? "…'" : "'");
}

std::size_t characterCount(std::string_view text)
{
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string abbreviated(std::string_view text, std::size_t most)
{
    const std::size_t count = characterCount(text);
    const auto startOf = [&](std::size_t character) {
        return firstWhere(int(text.size()),
                          [&](int byte) { return characterCount(text.substr(0, byte + 1)) > character; });
    };
    if (count <= most)
        return std::string(text);
    return fmt::format("{}…{}", text.substr(0, startOf(most / 2)), text.substr(startOf(count - (most - most / 2 - 1))));
}

std::string replaced(std::string text, std::string_view from, std::string_view to)
{
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

std::optional<double> parseReal(std::string_view text)
{
    const auto number = parseWhole<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<i64> parseInteger(std::string_view text)
{
    if (const auto number = parseWhole<i64>(text))
        return number;
    const auto real = parseReal(text); // 1e6 and 300.0 are whole numbers too.
    if (real && std::abs(*real) < 0x1p53 && *real == std::trunc(*real))
        return i64(*real);
    return std::nullopt;
}

std::string toText(double number)
{
    return fmt::to_string(number);
}

double asWritten(float number)
{
    return parseReal(fmt::format("{}", number)).value_or(number);
}

std::string bytesToText(double bytes)
{
    return bytes < 0x1p30 ? fmt::format("{:.1f} MiB", bytes / 0x1p20) : fmt::format("{:.1f} GiB", bytes / 0x1p30);
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates)
{
    const std::string lower = lowercase(word.substr(0, 100));
    const std::size_t reach = std::max<std::size_t>(2, lower.size() / 2);
    const auto distance = [&](const std::string& candidate) -> std::size_t {
        if (lower.size() >= 3 && candidate.starts_with(lower))
            return 1;
        return candidate.size() > lower.size() + reach ? reach + 1 : editDistance(lower, lowercase(candidate));
    };
    const auto nearest = std::ranges::min_element(candidates, {}, distance);
    if (nearest == candidates.end() || distance(*nearest) > reach)
        return {};
    return " Did you mean " + inQuotes(*nearest) + "?";
}

}
