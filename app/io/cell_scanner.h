#pragma once

#include <string>

namespace evoscope {

/// Cuts delimited text into cells, one after the other, and knows the line.
class CellScanner {
public:
    /// Either of the two separators ends a cell. `name` is for errors.
    CellScanner(const std::string& name, std::string_view text, long firstLine, char separator, char otherSeparator)
        : m_name(name), m_rest(text), m_line(firstLine), m_separator(separator), m_otherSeparator(otherSeparator)
    {
    }

    bool isAtEnd() const { return m_rest.empty(); }
    bool startsWith(char letter) const { return m_rest.starts_with(letter); }
    long line() const { return m_line; }

    /// Appends the next cell, trimmed and unquoted. Returns whether its row has another.
    bool appendCell(std::string& letters);

    /// After a row's last cell.
    void startNextLine();

private:
    std::string_view takeUpToSeparator();
    std::string takeQuoted();

    const std::string& m_name;
    std::string_view m_rest;
    long m_line;
    char m_separator;
    char m_otherSeparator;
};

}
