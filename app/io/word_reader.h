#pragma once

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <utility>

namespace evoscope {

/// Reads the words of a text, and knows the line for its errors.
class WordReader {
public:
    WordReader(std::string name, std::string_view text) : m_name(std::move(name)), m_rest(text) {}

    /// The next word, which may be on a later line; empty at the end.
    std::string_view peek() const
    {
        const auto first = std::ranges::find_if_not(m_rest, isBlank);
        const std::string_view rest(first, m_rest.end());
        if (rest.starts_with(':'))
            return rest.substr(0, 1);
        const std::string_view head = rest.substr(0, longestWord + 1);
        const auto end = std::ranges::find_if(head, [](char letter) { return isBlank(letter) || letter == ':'; });
        if (std::size_t(end - head.begin()) > longestWord)
            fail(inQuotes(head) + " is too long to be a keyword or a number.");
        return {head.begin(), end};
    }

    std::string_view word()
    {
        const std::string_view found = peek();
        if (!found.empty())
            m_line += std::ranges::count(m_rest.substr(0, found.data() - m_rest.data()), '\n');
        m_rest.remove_prefix(found.data() + found.size() - m_rest.data());
        return found;
    }

    bool atLineEnd() const
    {
        const auto next = std::ranges::find_if(m_rest, [](char letter) { return letter == '\n' || !isBlank(letter); });
        return next == m_rest.end() || *next == '\n';
    }

    void skipColon()
    {
        if (!atLineEnd() && peek() == ":")
            word();
    }

    std::string_view restOfLine()
    {
        const std::string_view line = m_rest.substr(0, m_rest.find('\n'));
        m_rest.remove_prefix(line.size());
        return trimmed(line);
    }

    double real(const std::string& what)
    {
        const std::string_view text = word();
        const auto number = parseReal(text);
        if (!number)
            fail(what + " must be a finite number with a decimal point, not " + inQuotes(text) + ".");
        return *number;
    }

    int integer(const std::string& what, int low, int high)
    {
        const std::string_view text = word();
        const auto number = parseInteger(text);
        if (!number || *number < low || *number > high)
            fail(what + " must be a whole number from " + std::to_string(low) + " to " + std::to_string(high) +
                 ", not " + inQuotes(text) + ".");
        return int(*number);
    }

    const std::string& name() const { return m_name; }
    long line() const { return m_line; }

    [[noreturn]] void fail(const std::string& cause) const { throw InputError(m_name, m_line, cause); }

private:
    static constexpr std::size_t longestWord = 100'000;

    static bool isBlank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\f'); }

    std::string m_name;
    std::string_view m_rest;
    long m_line = 1;
};

}
