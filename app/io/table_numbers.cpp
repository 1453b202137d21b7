#include "app/io/table_numbers.h"

#include "gpu/core/text.h"

#include <algorithm>

namespace evoscope {
namespace {

/// With ASCII for the typographic minus, spaces and primes.
std::string withPlainSigns(std::string_view cell)
{
    constexpr std::pair<std::string_view, std::string_view> signs[] = {
        {"−", "-"}, {"–", "-"},  {"\u202f", " "}, {"\u2009", " "}, {"’", "'"},
        {"′", "'"}, {"″", "\""}, {"”", "\""},     {"''", "\""},    {"º", "°"}};
    std::string text(cell);
    for (const auto& [fancy, plain] : signs) {
        for (std::size_t at = 0; (at = text.find(fancy, at)) != std::string::npos;)
            text.replace(at, fancy.size(), plain);
    }
    return text;
}

constexpr std::string_view decimalDigits = "0123456789";

/// Other cells are text, and are not worth searching.
bool mayBeNumber(std::string_view cell)
{
    return cell.size() <= 64 && std::ranges::any_of(cell, [](char letter) { return letter >= '0' && letter <= '9'; });
}

}

std::optional<double> parseNumber(std::string_view cell, Decimal mark)
{
    const bool isComma = mark == Decimal::Comma;
    if (const auto plain = parseReal(cell); plain && (!isComma || cell.find('.') == std::string_view::npos))
        return plain;
    if (!mayBeNumber(cell))
        return std::nullopt;

    std::string text = withPlainSigns(cell);
    const char* groupMarks = isComma ? ". '" : ", '";
    const std::size_t first = text.starts_with('-') || text.starts_with('+');
    std::size_t end = std::min(text.find(isComma ? ',' : '.'), text.size());
    if (const std::size_t group = text.find_first_of(groupMarks); group != std::string::npos) {
        if (group >= end || group == first || group > first + 3 || text[first] == '0' || (end - group) % 4 != 0)
            return std::nullopt;
        for (const char groupMark = text[group]; end > group; text.erase(end, 1)) {
            end -= 4;
            if (text[end] != groupMark)
                return std::nullopt;
        }
        if (text.find_first_of(groupMarks) != std::string::npos)
            return std::nullopt;
    }
    if (isComma)
        std::ranges::replace(text, ',', '.');
    return parseReal(text);
}

std::optional<double> parseAngle(std::string_view cell, std::string_view hemispheres)
{
    if (const auto plain = parseReal(cell); plain || !mayBeNumber(cell))
        return plain;
    std::string text = withPlainSigns(cell);
    std::ranges::replace(text, ',', '.');
    std::string_view rest = text;
    rest.remove_prefix(rest.starts_with("'-")); // An exported route keeps -3°42' from being run as a formula.
    bool isNegative = false;
    if (rest.starts_with('-') || rest.starts_with('+') || rest.find_first_of(hemispheres) == 0) {
        isNegative = rest.front() == '-' || rest.front() == hemispheres[1];
        rest.remove_prefix(1);
    } else if (!rest.empty() && hemispheres.find(rest.back()) != std::string_view::npos) {
        isNegative = rest.back() == hemispheres[1];
        rest.remove_suffix(1);
    }

    std::optional<double> degrees;
    double parts = 1;
    for (const std::string_view unit : {"°", "'", "\""}) {
        if (trimmed(rest).empty())
            break;
        const std::size_t end = std::min(rest.find(unit), rest.size());
        const auto value = parseReal(trimmed(rest.substr(0, end)));
        if (!value || std::signbit(*value) || (degrees && *value > 60))
            return std::nullopt;
        degrees = degrees.value_or(0) + *value / parts;
        parts *= 60;
        rest.remove_prefix(std::min(end + unit.size(), rest.size()));
    }
    if (!degrees || !trimmed(rest).empty())
        return std::nullopt;
    return isNegative ? -*degrees : *degrees;
}

std::string_view withoutUnit(std::string_view cell)
{
    const auto isPlain = [](char letter) { return u8(letter) > '%' && u8(letter) < 0x80; };
    if (cell.empty() || (isPlain(cell.front()) && isPlain(cell.back())))
        return cell;
    for (const std::string_view unit : {"%", "$", "€", "£", "¥"}) {
        if (!cell.starts_with(unit) && !cell.ends_with(unit))
            continue;
        const std::string_view rest =
            trimmed(cell.substr(cell.starts_with(unit) ? unit.size() : 0, cell.size() - unit.size()));
        return isNumber(rest) ? rest : cell;
    }
    return cell;
}

std::optional<Amount> parseAmount(std::string_view cell)
{
    const bool hasPower = cell.ends_with("m2") || cell.ends_with("m3");
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    // Every cell of a table comes here, so most are turned away without parsing.
    if (!mayBeNumber(cell) || (isDigit(cell.front()) && isDigit(cell.back()) && !hasPower) || isNumber(cell))
        return std::nullopt;
    std::string text = withPlainSigns(cell);
    const std::size_t bracket = text.find('(');
    const bool isBracketed = bracket < text.find_first_of(decimalDigits) && text.ends_with(')');
    if (isBracketed || text.starts_with('-')) {
        const std::string bare = isBracketed ? std::string(text, 0, text.size() - 1).erase(bracket, 1) : text.substr(1);
        if (std::string negative = "-" + std::string(withoutUnit(trimmed(bare))); isNumber(negative))
            return Amount{std::move(negative)};
    }

    const std::size_t end = std::min(text.find_first_not_of("0123456789.,' +-"), text.size());
    Amount amount{std::string(trimmed(std::string_view(text).substr(0, end))), text.substr(end)};
    const std::string& unit = amount.unit;
    const bool isUnit = !unit.empty() && u8(unit.front()) >= 'A' && unit.size() <= 12 &&
                        unit.find_first_of(decimalDigits) >= unit.size() - hasPower;
    return isUnit && isNumber(amount.number) ? std::optional(amount) : std::nullopt;
}

std::optional<i64> parseOrdinal(std::string_view text)
{
    return parseInteger(text.substr(text.starts_with('#')));
}

bool isNumber(std::string_view cell)
{
    return parseNumber(cell, Decimal::Point) || parseNumber(cell, Decimal::Comma);
}

}
