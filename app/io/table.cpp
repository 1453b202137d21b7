#include "app/io/table.h"

#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <unordered_set>

namespace evoscope {

void Table::appendRow(const std::vector<std::string>& cells)
{
    m_rows.push_back({u32(m_ends.size() - 1), u32(cells.size()), m_rows.back().line + 1U, false});
    for (const std::string& cell : cells)
        m_ends.push_back(u32((m_letters += trimmed(cell)).size()));
}

void Table::keepRows(const std::vector<int>& kept)
{
    for (int to = 0; const int from : kept) {
        m_rows[m_first + to] = m_rows[m_first + from];
        for (std::vector<std::string>& column : m_replaced) {
            if (!column.empty() && to != from)
                column[to].swap(column[from]);
        }
        ++to;
    }
    m_rows.resize(m_first + kept.size());
}

void Table::replaceColumn(int column, std::vector<std::string> cells)
{
    m_replaced.resize(m_columns);
    m_replaced[column] = std::move(cells);
}

void Table::addColumn(const std::string& heading, std::vector<std::string> cells)
{
    if (!m_header.empty()) {
        m_header.push_back(heading);
        m_columnsByHeading[lowercase(heading)].push_back(m_columns);
    }
    ++m_addedColumns;
    replaceColumn(m_columns++, std::move(cells));
}

std::string_view Table::cell(int row, int column) const
{
    if (std::size_t(column) < m_replaced.size() && !m_replaced[column].empty())
        return m_replaced[column][row];
    return m_ignoresUnits ? withoutUnit(cellAsWritten(row, column)) : cellAsWritten(row, column);
}

std::string_view Table::cellAsWritten(int row, int column) const
{
    const Row& cells = m_rows[m_first + row];
    if (u32(column) >= cells.cells)
        return {};
    const u32 index = cells.firstCell + column;
    return std::string_view(m_letters).substr(m_ends[index], m_ends[index + 1] - m_ends[index]);
}

int Table::width(int row) const
{
    int width = int(m_rows[m_first + row].cells);
    while (cell(row, width - 1).empty())
        --width;
    return width;
}

/// A space at the end of a line opens no cell, as a comma does.
u32 Table::cellsIn(int row) const
{
    return m_separator == ' ' ? u32(width(row)) : m_rows[m_first + row].cells;
}

int Table::filled(int row) const
{
    int count = 0;
    for (int column = width(row); column-- > 0;)
        count += !cell(row, column).empty();
    return count;
}

int Table::numbersIn(int row) const
{
    int count = 0;
    for (int column = width(row); column-- > 0;) {
        const std::string_view text = cell(row, column);
        count += isNumber(text) ||
                 (text.find("°") != std::string_view::npos && (parseAngle(text, "NS") || parseAngle(text, "EW")));
    }
    return count;
}

void Table::requireOneSeparator() const
{
    if (m_options.separator != TableOptions::Separator::Auto || (m_separator != '\t' && m_separator != ' '))
        return;
    const auto holdsSeveral = [&](std::string_view text) {
        std::vector<std::string> words = split(text, ' ');
        std::erase(words, "");
        return m_separator == ' ' ? text.find('\t') != std::string_view::npos
                                  : words.size() > 1 && !isNumber(text) && std::ranges::all_of(words, isNumber);
    };
    const int sampled = std::min(rows(), sampledRows);
    for (int row = 0, mixed = 0; row < sampled; ++row) {
        for (int column = width(row); column-- > 0;) {
            if (!holdsSeveral(cell(row, column)))
                continue;
            if (2 * ++mixed > sampled)
                doubt(row, inQuotes(cell(row, column)) +
                               " may be several cells. If both spaces and tabs stand between the "
                               "columns, set separator=space, and otherwise separator=tab.");
            break;
        }
    }
}

std::optional<int> Table::headerRow(const std::function<bool(std::string_view)>& isKnown) const
{
    const bool isPromised = m_options.header == TableOptions::Header::Yes;
    std::optional<int> fullest;
    bool hasPassedNumber = false;
    for (int row = 0; row < std::min(rows(), sampledRows); ++row) {
        int known = 0;
        for (int column = width(row); column-- > 0;)
            known += isKnown(cell(row, column));
        const int numbers = numbersIn(row);
        if (known >= 2 && numbers < 2)
            return row;
        // A title such as "Week,12" may precede known headings. Otherwise a number means data.
        hasPassedNumber |= numbers > 0;
        const bool mayHead = isPromised ? !hasPassedNumber || !fullest : !hasPassedNumber;
        if (mayHead && filled(row) > (fullest ? filled(*fullest) : 1))
            fullest = row;
        if (numbers >= 2)
            break;
    }
    return fullest || !isPromised ? fullest : 0;
}

void Table::findHeader(const std::function<bool(std::string_view)>& isKnown)
{
    u32 headerCells = 0;
    if (const auto row = m_options.header == TableOptions::Header::No ? std::nullopt : headerRow(isKnown)) {
        for (int column = 0; column < width(*row); ++column)
            m_header.emplace_back(cell(*row, column));
        headerCells = m_options.isLegacy ? m_rows[*row].cells : cellsIn(*row);
        m_first = *row + 1;
        if (!m_options.isLegacy)
            dropRepeatedHeaders();
        if (hasRowNames(headerCells)) {
            m_header.emplace(m_header.begin());
            ++headerCells;
            warn(0, "each row has one more cell than the header, so its first is taken for the row's name, as in R.");
        }
    } else {
        for (; rows() > 1 && filled(0) == 1 && numbersIn(0) == 0; ++m_first) {
            if (m_rows[m_first].cells > 1)
                doubt(0, fmt::format("{} may be a title, or a row whose numbers are missing. If it is a title, set "
                                     "skip={}.",
                                     inQuotes(cell(0, width(0) - 1)), line(0)));
        }
    }
    if (rows() == 0)
        throw error(-1, "the table has a header, and no rows under it.");
    if (m_separator != 0)
        requireEvenRows(headerCells);
    m_columns = int(m_header.size());
    for (int row = 0; row < rows(); ++row)
        m_columns = std::max(m_columns, width(row));
    if (!m_header.empty())
        m_header.resize(m_columns);
    for (int column = 0; column < int(m_header.size()); ++column)
        m_columnsByHeading[lowercase(m_header[column])].push_back(column);
}

/// Files that were joined end to end have them. A header of numbers alone might equal a row by chance.
void Table::dropRepeatedHeaders()
{
    if (m_header.size() < 2 || numbersIn(-1) == filled(-1))
        return;
    const auto isHeader = [&](int row) {
        const std::string_view first = cell(row, 0);
        bool isSame = first.substr(first.starts_with("\xef\xbb\xbf") ? 3 : 0) == m_header[0];
        for (int column = 1; isSame && column < int(m_header.size()); ++column)
            isSame = cell(row, column) == m_header[column];
        return isSame;
    };
    int kept = 0;
    for (int row = 0; row < rows(); ++row) {
        if (!isHeader(row))
            m_rows[m_first + kept++] = m_rows[m_first + row];
        else if (kept == row)
            warn(row, "this row repeats the header. It is left out, as are any more like it.");
    }
    m_rows.resize(m_first + kept);
}

/// R's write.table puts them in quotes before each row, under no heading.
bool Table::hasRowNames(u32 headerCells) const
{
    std::unordered_set<std::string_view> names;
    bool overflows = false;
    for (int row = 0; row < rows(); ++row) {
        if (cellsIn(row) != headerCells + 1 || !m_rows[m_first + row].startsQuoted ||
            !names.insert(cell(row, 0)).second)
            return false;
        overflows |= u32(width(row)) > headerCells;
    }
    return overflows;
}

/// A stray separator shifts the cells after it, and they might still read as numbers.
void Table::requireEvenRows(u32 headerCells) const
{
    const u32 expected = headerCells > 0 ? headerCells : m_rows[m_first].cells;
    const auto rowsOfData = std::span(m_rows).subspan(m_first);
    const u32 fewest = std::ranges::min(rowsOfData, {}, &Row::cells).cells;
    for (int row = 0; row < rows(); ++row) {
        const u32 cells = rowsOfData[row].cells;
        const bool isPadded = u32(width(row)) <= expected && (cells == fewest || m_separator == ' ');
        if (const auto count = parseInteger(cell(0, 0)); count && expected == 1 && row == 1 && width(row) > 1)
            doubt(0, fmt::format(
                         "this line may count the rows, but it says {} and {} follow. To leave it out, set skip={}.",
                         *count, rows() - 1, line(0)));
        if (cells > expected ? !isPadded : headerCells == 0 && width(row) < width(0) && cells < expected)
            throw error(row, fmt::format("this row has {} cells, and the {} has {}.{}", cells,
                                         headerCells > 0 ? "header" : "first", expected,
                                         cells > expected ? fmt::format(" Put quotes around a cell that holds {}.",
                                                                        inQuotes({&m_separator, 1}))
                                                          : ""));
    }
}

std::string Table::titleOf(int column) const
{
    return m_header.empty() || m_header[column].empty() ? fmt::format("column {}", column + 1)
                                                        : inQuotes(m_header[column]);
}

std::vector<int> Table::columnsCalled(std::string_view heading) const
{
    const auto found = m_columnsByHeading.find(lowercase(heading));
    return found == m_columnsByHeading.end() ? std::vector<int>() : found->second;
}

int Table::findColumn(const std::string& key, const std::string& text) const
{
    const auto number = parseOrdinal(text);
    const std::vector<int> found = number && text.starts_with('#') ? std::vector<int>() : columnsCalled(text);
    if (found.size() > 1)
        doubt(-1, fmt::format("two columns are called {}. Give a number, as in {}=#{}.", inQuotes(text), key,
                              found[0] + 1));
    if (found.empty() && !(number >= 1 && number <= m_columns))
        doubt(-1, fmt::format("{} must be a column's heading or a number from 1 to {}, not {}.{}", key, m_columns,
                              inQuotes(text), suggestion(text, m_header)));
    return found.empty() ? int(*number - 1) : found.front();
}

Decimal Table::decimalMark(std::span<const int> columns, int firstRow) const
{
    if (m_options.decimal != Decimal::Auto)
        return m_options.decimal;
    std::optional<std::pair<int, std::string_view>> doubtful;
    for (int row = firstRow; row < rows(); ++row) {
        for (const int column : columns) {
            const std::string_view text = cell(row, column);
            if (text.find_first_of(".,") == std::string_view::npos)
                continue;
            if (m_hasOwnFractions) {
                if (text.find(',') != std::string_view::npos && parseNumber(text, Decimal::Comma))
                    doubt(row, inQuotes(text) + " is text among numbers, and may have decimals or thousands. Set "
                                                "decimal=comma or decimal=point.");
                continue;
            }
            const bool fitsPoint = parseNumber(text, Decimal::Point).has_value();
            if (fitsPoint != parseNumber(text, Decimal::Comma).has_value())
                return fitsPoint ? Decimal::Point : Decimal::Comma;
            // Those who group thousands with points separate cells with semicolons.
            if (fitsPoint && !doubtful &&
                (m_separator == ';' || m_separator == 0 || text.find(',') != std::string_view::npos))
                doubtful = {row, text};
        }
    }
    if (doubtful)
        doubt(doubtful->first,
              inQuotes(doubtful->second) + " may have decimals or thousands. Set decimal=point or decimal=comma.");
    return Decimal::Point;
}

double Table::number(int row, int column, Decimal mark, const std::function<std::string()>& what) const
{
    const std::string_view text = cell(row, column);
    if (const auto number = parseNumber(text, mark); number && std::abs(*number) < 1e100)
        return *number;
    if (text.empty())
        throw error(row, what() + " is blank. Fill it in; a blank is never taken for zero.");
    const bool isOtherMark = isNumber(text) && !parseNumber(text, mark);
    throw error(row, fmt::format("{} must be a number{}, not {}.", what(),
                                 !isOtherMark             ? ""
                                 : mark == Decimal::Comma ? " with decimal=comma"
                                                          : " with decimal=point",
                                 inQuotes(text)));
}

TablePreview Table::preview() const
{
    constexpr int mostRows = 12;
    constexpr int mostShown = 1100;
    int columns = std::max(int(m_header.size()), int(m_replaced.size()));
    for (int row = 0; row < std::min(rows(), mostRows); ++row)
        columns = std::max(columns, width(row));
    columns = std::min(columns, mostShown);

    TablePreview preview{.header = m_header};
    for (int row = 0; row < std::min(rows(), mostRows); ++row) {
        preview.lines.push_back(line(row));
        preview.rows.emplace_back();
        for (int column = 0; column < columns; ++column)
            preview.rows.back().emplace_back(cell(row, column).substr(0, 200));
    }
    return preview;
}

InputError Table::error(int row, const std::string& cause) const
{
    return {m_name, row < 0 ? 0 : line(row), cause};
}

void Table::doubt(int row, const std::string& cause) const
{
    throw AmbiguousTable(error(row, cause), preview());
}

}
