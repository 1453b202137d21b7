// How text is cut into the cells of a Table. What those mean is in table.cpp.

#include "app/io/table.h"

#include "app/io/files.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

/// In the order of the enumerators, which is also that of preference: names and numbers often hold commas.
constexpr std::string_view cellSeparators = "\t;| ,";
constexpr std::size_t sampledBytes = 8 << 20;

std::string_view afterLine(std::string_view text)
{
    return text.substr(std::min(text.find('\n'), text.size() - 1) + 1);
}

/// Before anything is stored, so that a refusal is quick.
void requireFewAndShortLines(const std::string& name, std::string_view text)
{
    for (long line = 1; !text.empty(); ++line) {
        const std::size_t before = text.size();
        text = afterLine(text);
        requireSize(name, "a line", before - text.size(), Table::longestLine);
        if (line > Table::mostLines)
            throw InputError(name, 0, fmt::format("a table may have at most {} lines.", Table::mostLines));
    }
}

}

void TableOptions::declare(Declarations& declare)
{
    declare.choice("header", header, {"auto", "yes", "no"}, "Whether a row of headings comes before the data.");
    declare.choice("decimal", decimal, {"auto", "point", "comma"}, "Whether one and a half is 1.5 or 1,5.");
    declare.choice("separator", separator, {"auto", "tab", "semicolon", "bar", "space", "comma"},
                   "What stands between the cells of a row.");
    declare.integer("skip", skip, 0, 1000, "How many lines at the top of the file are not part of the table.");
}

Table::Table(std::string name, std::string_view text, const TableOptions& options, int rowsToRead)
    : m_name(std::move(name)), m_options(options)
{
    requireFewAndShortLines(m_name, text);
    long line = 1;
    for (; line <= options.skip && !text.empty(); ++line)
        text = afterLine(text);
    const bool hasExcelHint = lowercase(text.substr(0, 4)) == "sep=" && text.find('\n') == 5;
    if (hasExcelHint) {
        m_separator = text[4];
        text = afterLine(text);
        ++line;
    }
    if (options.separator != TableOptions::Separator::Auto)
        m_separator = cellSeparators[int(options.separator) - 1];
    else if (!hasExcelHint)
        m_separator = guessSeparator(text.substr(0, sampledBytes), line);
    if (options.separator == TableOptions::Separator::Space && !options.isLegacy)
        m_otherSeparator = '\t';
    m_letters.reserve(text.size());
    parse(text, line, rowsToRead);
    if (m_rows.empty())
        throw error(-1, "the file is empty.");
    if (!options.isLegacy)
        dropCountLine();
}

/// Programs often write the number of rows above them.
void Table::dropCountLine()
{
    if (rows() > 1 && width(0) == 1 && parseInteger(cell(0, 0)) == rows() - 1 && width(1) > 1 &&
        width(1) == width(rows() - 1))
        m_rows.erase(m_rows.begin());
}

/// The one that sets the most numbers free, or else splits the most rows.
char Table::guessSeparator(std::string_view text, long firstLine) const
{
    // R puts spaces between quoted words, which the scores below would not count.
    char best = text.starts_with('"') && text.find("\" \"") < text.find('\n') ? ' ' : ',';
    std::pair<int, int> bestScore;
    for (const char separator : cellSeparators) {
        Table sample;
        sample.m_separator = separator;
        try {
            sample.parse(text, firstLine, sampledRows);
        } catch (const InputError&) { // The rows before it still count.
            const bool isFirstRowTooWide = sample.m_rows.empty() && sample.m_ends.size() > mostColumns;
            if (isFirstRowTooWide && separator != ' ')
                return separator; // So that this is the error that the user sees.
        }
        std::pair<int, int> score;
        for (int row = 0; row < sample.rows(); ++row) {
            const int numbers = sample.numbersIn(row);
            const int words = sample.filled(row) - numbers;
            // Spaces are in any text, so they only separate rows of numbers with at most a name.
            if (sample.m_rows[row].cells < 2 || (separator == ' ' && (numbers < 2 || words > 1)))
                continue;
            score = {score.first + numbers, score.second + 1};
        }
        if (score > bestScore) {
            bestScore = score;
            best = separator;
        }
    }
    return best;
}

void Table::parse(std::string_view text, long line, int mostRows)
{
    for (std::size_t at = 0; at < text.size() && rows() < mostRows; ++at, ++line) {
        Row row{u32(m_ends.size() - 1), 0, u32(line), text[at] == '"'};
        const bool isMarked = text[at] == '#';
        for (bool isMore = true; isMore; at += isMore) {
            at = parseCell(text, at, line);
            isMore = at < text.size() && text[at] != '\n';
            m_ends.push_back(u32(m_letters.size()));
            if (++row.cells > mostColumns)
                throw InputError(m_name, row.line, fmt::format("a table may have at most {} columns.", mostColumns));
        }
        if (m_ends.back() > m_ends[row.firstCell] && !(isMarked && row.cells == 1)) {
            m_rows.push_back(row);
            warnOfSwallowedRows(row, line);
        } else {
            if (row.cells > 1 || row.startsQuoted)
                m_blankLines.push_back(row.line);
            m_letters.resize(m_ends[row.firstCell]);
            m_ends.resize(row.firstCell + 1);
        }
    }
}

/// Two stray quotation marks in one column make a cell of all between them, which has a row's separators for each line.
void Table::warnOfSwallowedRows(const Row& row, long lastLine)
{
    if (lastLine == row.line || row.cells < 2 || !m_warnings.empty())
        return;
    for (int column = 0; column < int(row.cells); ++column) {
        const std::string_view text = cell(rows() - 1, column);
        const auto breaks = std::ranges::count(text, '\n');
        if (breaks > 0 && std::ranges::count(text, m_separator) == breaks * (row.cells - 1))
            warn(rows() - 1,
                 fmt::format("a quoted cell runs on to line {}, and has swallowed what look like rows. If its "
                             "quotation marks are strays, delete them.",
                             lastLine));
    }
}

/// Returns where it ends.
std::size_t Table::parseCell(std::string_view text, std::size_t at, long& line)
{
    const auto endOfCell = [&](std::size_t end) {
        while (end < text.size() && text[end] != m_separator && text[end] != m_otherSeparator && text[end] != '\n')
            ++end;
        return end;
    };
    while (at < text.size() && (text[at] == ' ' || (text[at] == '\t' && m_otherSeparator == '\t')))
        ++at;
    if (at == text.size() || text[at] != '"') {
        const std::size_t end = endOfCell(at);
        m_letters += trimmed(text.substr(at, end - at));
        return end;
    }

    std::string quoted;
    const long firstLine = line;
    for (bool isOpen = true; isOpen;) {
        const std::size_t quote = text.find('"', ++at);
        if (quote == std::string_view::npos)
            throw InputError(m_name, firstLine, "a quotation mark opens a cell, and none closes it.");
        isOpen = text.substr(quote + 1).starts_with('"');
        quoted += text.substr(at, quote + isOpen - at);
        at = quote + 1;
    }
    line += std::ranges::count(quoted, '\n');
    const std::size_t end = endOfCell(at);
    const std::string_view tail = text.substr(at, end - at);
    if (line > firstLine && !trimmed(tail).empty()) // Or it would swallow the rows between.
        throw InputError(m_name, firstLine, "a quotation mark opens a cell, and none closes it.");
    m_letters += trimmed(quoted += tail);
    return end;
}

}
