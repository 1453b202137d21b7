// How text is cut into the cells of a Table. What those mean is in table.cpp.

#include "app/io/table.h"

#include "app/io/cell_scanner.h"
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
    declare.text("sheet", sheet, "The name of a workbook's sheet. Empty takes the first that suits.");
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

/// How many numbers it sets free, and then how many rows it splits.
std::pair<int, int> Table::meritOfSeparator() const
{
    int numbers = 0;
    int splitRows = 0;
    for (int row = 0; row < rows(); ++row) {
        const int own = numbersIn(row);
        // Spaces are in any text, so they only separate rows of numbers with at most a name.
        if (m_rows[row].cells >= 2 && (m_separator != ' ' || (own >= 2 && filled(row) - own <= 1))) {
            numbers += own;
            ++splitRows;
        }
    }
    return {numbers, splitRows};
}

char Table::guessSeparator(std::string_view text, long firstLine) const
{
    // R puts spaces between quoted words, which its merit would not count.
    char best = text.starts_with('"') && text.find("\" \"") < text.find('\n') ? ' ' : ',';
    std::pair<int, int> bestMerit;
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
        if (const auto merit = sample.meritOfSeparator(); merit > bestMerit) {
            bestMerit = merit;
            best = separator;
        }
    }
    return best;
}

void Table::parse(std::string_view text, long line, int mostRows)
{
    CellScanner scanner(m_name, text, line, m_separator, m_otherSeparator);
    for (; !scanner.isAtEnd() && rows() < mostRows; scanner.startNextLine()) {
        Row row{u32(m_ends.size() - 1), 0, u32(scanner.line()), scanner.startsWith('"')};
        const bool startsLikeComment = scanner.startsWith('#');
        for (bool hasMore = true; hasMore;) {
            hasMore = scanner.appendCell(m_letters);
            m_ends.push_back(u32(m_letters.size()));
            if (++row.cells > mostColumns)
                throw InputError(m_name, row.line, fmt::format("a table may have at most {} columns.", mostColumns));
        }
        const bool isBlank = m_ends.back() == m_ends[row.firstCell];
        if (!isBlank && !(startsLikeComment && row.cells == 1)) {
            m_rows.push_back(row);
            warnOfSwallowedRows(row, scanner.line());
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

}
