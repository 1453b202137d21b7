#pragma once

// The syntax of a VRPLIB file: keywords with a value, and sections of numbers, in any order.

#include "app/families/tours/tsplib_words.h"

#include <span>

namespace evoscope {

/// The most that a number in a fleet's file may be, so that sums and squares stay finite.
inline constexpr double largestFleetNumber = 1e15;

class VrplibFields {
public:
    /// Refuses any field that is not among `known`.
    VrplibFields(const std::string& name, std::string_view text, std::span<const std::string_view> known);

    bool has(const std::string& key) const { return m_fields.contains(key); }

    /// A reader that stands after the keyword. Throws an InputError if the file lacks it.
    WordReader at(const std::string& key) const;

    int integer(const std::string& key, int low, int high) const;

    /// Of a table.
    struct Shape {
        int rows;
        const char* countKey; ///< The keyword that says how many rows there are.
        int fewestColumns = 1;
        int mostColumns = 1;
        double least = 0;
        bool allowsInfinity = false;
    };

    struct Row {
        std::vector<double> cells;
        long line = 0;
    };

    /// From `key`_SECTION, in which each line begins with its row's number, or from `key`, whose values hold for all
    /// rows. Empty if the file has neither.
    std::vector<Row> table(const std::string& key, const Shape& shape) const;

    /// Whether the next word is a keyword, or there is none.
    static bool atFieldEnd(const WordReader& words);

    /// Fails if the field goes on.
    static void requireEnd(WordReader& words, const std::string& cause);

    const std::string& name() const { return m_name; }

private:
    std::string m_name;
    std::map<std::string, WordReader> m_fields;
};

/// At least `least`, and at most largestFleetNumber.
double readAmount(WordReader& words, const std::string& what, double least = 0);

}
