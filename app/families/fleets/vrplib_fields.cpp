#include "app/families/fleets/vrplib_fields.h"

namespace evoscope {
namespace {

bool isInfinityWord(std::string_view word)
{
    return word.size() > 2 && (word[0] == 'i' || word[0] == 'I') &&
           (uppercase(word) == "INF" || uppercase(word) == "INFINITY");
}

VrplibFields::Row readCells(WordReader& words, const std::string& key, const VrplibFields::Shape& shape)
{
    VrplibFields::Row row{.line = words.line()};
    while (!words.atLineEnd() && std::ssize(row.cells) < shape.mostColumns) {
        const bool isUnlimited = shape.allowsInfinity && isInfinityWord(words.peek());
        row.cells.push_back(isUnlimited ? INFINITY : readAmount(words, "a value of " + key, shape.least));
        if (isUnlimited)
            words.word();
    }
    if (std::ssize(row.cells) < shape.fewestColumns || !words.atLineEnd())
        words.fail(fmt::format("{} takes {} here{}.", key,
                               shape.mostColumns == 1 ? "one value"
                               : shape.fewestColumns == shape.mostColumns
                                   ? fmt::format("{} values", shape.mostColumns)
                                   : fmt::format("{} to {} values", shape.fewestColumns, shape.mostColumns),
                               key.ends_with("_SECTION") ? ", after the line's own number" : ""));
    return row;
}

}

double readAmount(WordReader& words, const std::string& what, double least)
{
    const double value = words.real(what);
    if (value < least || value > largestFleetNumber)
        words.fail(fmt::format("{} must be from {:g} to {:g}, not {}.", what, least, largestFleetNumber, value));
    return value;
}

VrplibFields::VrplibFields(const std::string& name, std::string_view text, std::span<const std::string_view> known)
    : m_name(name)
{
    WordReader words(name, text);
    for (std::string key; !(key = uppercase(words.word())).empty() && key != "EOF";) {
        if (key == "COMMENT" || key.starts_with('#')) {
            words.restOfLine();
            continue;
        }
        if (std::ranges::count(known, key) == 0)
            words.fail(std::isalpha(u8(key[0])) == 0
                           ? inQuotes(key) + " stands where a keyword should, such as DIMENSION or DEMAND_SECTION."
                           : inQuotes(key) + " is not supported, and leaving it out could change the problem." +
                                 suggestion(key, {known.begin(), known.end()}));
        words.skipColon();
        if (!m_fields.emplace(key, words).second)
            words.fail(key + " appears twice.");
        if (!key.ends_with("_SECTION"))
            words.restOfLine();
        while (key.ends_with("_SECTION") && !atFieldEnd(words)) {
            words.word();
            words.restOfLine();
        }
    }
    if (!words.word().empty())
        words.fail("there is more text after EOF.");
}

WordReader VrplibFields::at(const std::string& key) const
{
    if (!has(key))
        throw InputError(m_name, 0, "the file has no " + key + ".");
    return m_fields.at(key);
}

int VrplibFields::integer(const std::string& key, int low, int high) const
{
    WordReader words = at(key);
    if (words.atLineEnd())
        words.fail(key + " has no value.");
    const int value = words.integer(key, low, high);
    if (!words.atLineEnd())
        words.fail(key + " takes one value.");
    return value;
}

bool VrplibFields::atFieldEnd(const WordReader& words)
{
    const std::string_view next = words.peek();
    return next.empty() || next.front() == '#' || (std::isalpha(u8(next.front())) != 0 && !isInfinityWord(next));
}

void VrplibFields::requireEnd(WordReader& words, const std::string& cause)
{
    if (!atFieldEnd(words)) {
        words.word();
        words.fail(cause);
    }
}

std::vector<VrplibFields::Row> VrplibFields::table(const std::string& key, const Shape& shape) const
{
    const std::string section = key + "_SECTION";
    if (has(key)) {
        WordReader words = at(key);
        if (has(section))
            words.fail(fmt::format("the file has both {} and {}. Keep one of them.", key, section));
        return {std::size_t(shape.rows), readCells(words, key, shape)};
    }
    if (!has(section))
        return {};

    WordReader words = at(section);
    std::vector<Row> rows(shape.rows);
    Shape rowShape = shape;
    for (int count = 0; count < shape.rows; ++count) {
        if (atFieldEnd(words))
            words.fail(fmt::format("{} is {}, but {} has {} lines.", shape.countKey, shape.rows, section, count));
        const int number = words.integer("a line's number in " + section, 1, shape.rows);
        if (rows[number - 1].line > 0)
            words.fail(fmt::format("{} appears twice in {}.", number, section));
        rows[number - 1] = readCells(words, section, rowShape);
        rowShape.fewestColumns = rowShape.mostColumns = int(rows[number - 1].cells.size());
    }
    requireEnd(words, fmt::format("{} is {}, but {} has more lines.", shape.countKey, shape.rows, section));
    return rows;
}

}
