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
    for (const auto& [fancy, plain] : signs)
        text = replaced(std::move(text), fancy, plain);
    return text;
}

constexpr std::string_view decimalDigits = "0123456789";

/// Other cells are text, and are not worth searching.
bool mayBeNumber(std::string_view cell)
{
    return cell.size() <= 64 && std::ranges::any_of(cell, [](char letter) { return letter >= '0' && letter <= '9'; });
}

/// Empty unless one kind of mark groups the whole part in threes.
std::optional<std::string> withoutGrouping(const std::string& text, char decimalMark, const char* groupMarks)
{
    const std::size_t firstMark = text.find_first_of(groupMarks);
    if (firstMark == std::string::npos)
        return text;
    const std::size_t firstDigit = text.starts_with('-') || text.starts_with('+');
    const std::size_t wholeEnd = std::min(text.find(decimalMark), text.size());
    const bool leadsWell = firstMark > firstDigit && firstMark <= firstDigit + 3 && text[firstDigit] != '0';
    if (!leadsWell || firstMark >= wholeEnd || (wholeEnd - firstMark) % 4 != 0)
        return std::nullopt;

    std::string plain = text.substr(0, firstMark);
    for (std::size_t mark = firstMark; mark < wholeEnd; mark += 4) {
        if (text[mark] != text[firstMark])
            return std::nullopt;
        plain += text.substr(mark + 1, 3);
    }
    plain += text.substr(wholeEnd);
    return plain.find_first_of(groupMarks) == std::string::npos ? std::optional(plain) : std::nullopt;
}

/// Removes a sign, or a hemisphere before or after, and returns -1 or 1.
int takeSign(std::string_view& angle, std::string_view hemispheres)
{
    angle.remove_prefix(angle.starts_with("'-")); // An exported route keeps -3°42' from being run as a formula.
    char mark = 0;
    if (angle.starts_with('-') || angle.starts_with('+') || angle.find_first_of(hemispheres) == 0) {
        mark = angle.front();
        angle.remove_prefix(1);
    } else if (!angle.empty() && hemispheres.find(angle.back()) != std::string_view::npos) {
        mark = angle.back();
        angle.remove_suffix(1);
    }
    return mark == '-' || mark == hemispheres[1] ? -1 : 1;
}

/// Degrees, and perhaps minutes and seconds.
std::optional<double> parseUnsignedAngle(std::string_view rest)
{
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
    return trimmed(rest).empty() ? degrees : std::nullopt;
}

/// Such as (12.50) or -$12.50.
std::optional<Amount> parseNegativeSum(std::string text)
{
    const std::size_t bracket = text.find('(');
    if (bracket < text.find_first_of(decimalDigits) && text.ends_with(')'))
        text.erase(text.size() - 1).erase(bracket, 1);
    else if (text.starts_with('-'))
        text.erase(0, 1);
    else
        return std::nullopt;
    const std::string negative = "-" + std::string(withoutUnit(trimmed(text)));
    return isNumber(negative) ? std::optional(Amount{negative}) : std::nullopt;
}

/// Only the last letter of m2 or m3 may be a digit.
std::optional<Amount> parseNumberWithUnit(const std::string& text, bool hasPower)
{
    const std::size_t end = std::min(text.find_first_not_of("0123456789.,' +-"), text.size());
    const std::string number(trimmed(std::string_view(text).substr(0, end)));
    const std::string unit = text.substr(end);
    const bool isUnit = !unit.empty() && u8(unit.front()) >= 'A' && unit.size() <= 12 &&
                        unit.find_first_of(decimalDigits) >= unit.size() - hasPower;
    return isUnit && isNumber(number) ? std::optional(Amount{number, unit}) : std::nullopt;
}

}

std::optional<double> parseNumber(std::string_view cell, Decimal mark)
{
    const bool isComma = mark == Decimal::Comma;
    if (const auto plain = parseReal(cell); plain && (!isComma || cell.find('.') == std::string_view::npos))
        return plain;
    if (!mayBeNumber(cell))
        return std::nullopt;
    const auto ungrouped = withoutGrouping(withPlainSigns(cell), isComma ? ',' : '.', isComma ? ". '" : ", '");
    return ungrouped ? parseReal(replaced(*ungrouped, ",", ".")) : std::nullopt;
}

std::optional<double> parseAngle(std::string_view cell, std::string_view hemispheres)
{
    if (const auto plain = parseReal(cell); plain || !mayBeNumber(cell))
        return plain;
    const std::string text = replaced(withPlainSigns(cell), ",", ".");
    std::string_view angle = text;
    const int sign = takeSign(angle, hemispheres);
    const auto degrees = parseUnsignedAngle(angle);
    return degrees ? std::optional(sign * *degrees) : std::nullopt;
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
    const std::string text = withPlainSigns(cell);
    const std::optional<Amount> sum = parseNegativeSum(text);
    return sum ? sum : parseNumberWithUnit(text, hasPower);
}

std::optional<i64> parseOrdinal(std::string_view text)
{
    for (const std::string_view mark : {"#", "column ", "stop "})
        if (text.starts_with(mark))
            return parseInteger(text.substr(mark.size()));
    return parseInteger(text);
}

bool isNumber(std::string_view cell)
{
    return parseNumber(cell, Decimal::Point) || parseNumber(cell, Decimal::Comma);
}

}
