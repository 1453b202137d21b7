#pragma once

// What TSPLIB's files share with those of VRPLIB, which extends them.

#include "app/io/word_reader.h"

#include <fmt/format.h>
#include <map>

namespace evoscope {

/// Which cells of each row a layout lists. A triangle by columns is the other triangle by rows.
struct WeightLayout {
    bool lower, diagonal, upper;

    bool isFull() const { return lower && upper; }
    i64 cellCount(i64 size) const { return (lower + upper) * size * (size - 1) / 2 + diagonal * size; }

    /// In the order of the file.
    void forEachCell(i64 size, const auto& visit) const
    {
        for (i64 row = 0; row < size; ++row) {
            const i64 end = upper ? size : row + diagonal;
            for (i64 column = lower ? 0 : row + !diagonal; column < end; ++column)
                visit(row, column);
        }
    }
};

inline const std::map<std::string, WeightLayout> weightLayouts{
    {"FULL_MATRIX", {true, true, true}},     {"UPPER_ROW", {false, false, true}},
    {"LOWER_ROW", {true, false, false}},     {"UPPER_DIAG_ROW", {false, true, true}},
    {"LOWER_DIAG_ROW", {true, true, false}}, {"UPPER_COL", {true, false, false}},
    {"LOWER_COL", {false, false, true}},     {"UPPER_DIAG_COL", {true, true, false}},
    {"LOWER_DIAG_COL", {false, true, true}}, {"FUNCTION", {false, false, false}}};

inline std::string uppercase(std::string_view text)
{
    std::string upper(text);
    std::ranges::transform(upper, upper.begin(), [](char c) { return c >= 'a' && c <= 'z' ? char(c - 32) : c; });
    return upper;
}

/// Reads the rest of a keyword's line, whose first word must be in the table.
template <class Value>
Value lookUpWord(WordReader& words, const std::string& key, const std::map<std::string, Value>& table)
{
    const std::string word = uppercase(words.atLineEnd() ? "" : words.word());
    words.restOfLine();
    if (table.contains(word))
        return table.at(word);
    std::vector<std::string> known;
    known.reserve(table.size());
    for (const auto& entry : table)
        known.push_back(entry.first);
    words.fail(fmt::format("{} must be one of {}, not {}.", key, joined(known), inQuotes(word)));
}

}
