#pragma once

#include "app/io/table_numbers.h"
#include "gpu/core/errors.h"
#include "gpu/core/parameters.h"

#include <functional>
#include <span>

namespace evoscope {

struct Sheet;

struct TableOptions {
    enum class Header { Auto, Yes, No };
    enum class Separator { Auto, Tab, Semicolon, Bar, Space, Comma };

    Header header = Header::Auto;
    Decimal decimal = Decimal::Auto;
    Separator separator = Separator::Auto;
    int skip = 0;
    bool isLegacy = false; ///< For a stored input of edition 0, which must be read as it was, faults and all.
    std::string sheet;

    void declare(Declarations& declare);
};

/// The first rows of a table, and what is known of how to read it.
struct TablePreview {
    std::vector<std::string> header; ///< Empty if it has none.
    std::vector<std::vector<std::string>> rows;
    std::vector<long> lines;
    int across = 0; ///< The likeliest column for x or longitude.
    int up = 1;
    int name = -1;
    bool isGeographic = false;
    bool isMatrix = false;
    bool isLearnt = false;
};

/// A table that can be read in more than one way. The message names the key that settles it.
class AmbiguousTable : public InputError {
public:
    AmbiguousTable(const InputError& error, TablePreview preview) : InputError(error), preview(std::move(preview)) {}

    TablePreview preview;
};

/// The cells of delimited text, trimmed and unquoted, without empty rows and comments. Rows and columns count from 0.
class Table {
public:
    static constexpr int mostLines = 50'000'000;
    static constexpr int longestLine = 64 << 20;
    static constexpr int mostColumns = 100'000;

    /// `text` comes from decodeText(). `name` is for error messages. Rows beyond `rowsToRead` are not looked at.
    Table(std::string name, std::string_view text, const TableOptions& options, int rowsToRead = mostLines);

    Table(const std::string& file, const Sheet& sheet, const TableOptions& options, int rowsToRead = mostLines);

    const std::string& name() const { return m_name; }
    const TableOptions& options() const { return m_options; }
    int rows() const { return int(m_rows.size()) - m_first; }
    long line(int row) const { return m_rows[m_first + row].line; }

    void expectHeader() { m_options.header = TableOptions::Header::Yes; }
    void dropLastRow() { m_rows.pop_back(); }

    /// It gets the line after the last.
    void appendRow(const std::vector<std::string>& cells);

    /// After findHeader(). `kept` must be in order.
    void keepRows(const std::vector<int>& kept);

    /// From now on, a cell such as 5% or $3.50 is its number alone.
    void ignoreUnits() { m_ignoresUnits = true; }

    /// After findHeader(). From now on cell() gives these, one for each row.
    void replaceColumn(int column, std::vector<std::string> cells);
    void addColumn(const std::string& heading, std::vector<std::string> cells);

    /// Empty beyond the row's end.
    std::string_view cell(int row, int column) const;
    std::string_view cellAsWritten(int row, int column) const;

    /// Of the rows that were left out because their cells, though present, are all blank.
    const std::vector<long>& blankLines() const { return m_blankLines; }

    /// Up to the row's last cell that is not blank.
    int width(int row) const;
    int filled(int row) const;
    int numbersIn(int row) const;

    /// Throws if the separator was guessed, and both spaces and tabs seem to stand between the columns.
    void requireOneSeparator() const;

    /// Sets titles and the header apart, so that only data rows are left, and checks that those fit the columns.
    /// `isKnown` recognises the headings that the caller expects.
    void findHeader(const std::function<bool(std::string_view)>& isKnown);

    /// After findHeader(). The header is empty if there is none.
    const std::vector<std::string>& header() const { return m_header; }
    long headerLine() const { return m_first > 0 ? line(-1) : 0; }
    int columns() const { return m_columns; }
    int writtenColumns() const { return m_columns - m_addedColumns; }
    std::string titleOf(int column) const;

    /// In any case of letters.
    std::vector<int> columnsCalled(std::string_view heading) const;

    /// The column that the setting `key` names, by heading or by number from 1. "#2" is always the second.
    int findColumn(const std::string& key, const std::string& text) const;

    /// The one that these columns use from `firstRow` on. Throws if that is in doubt.
    Decimal decimalMark(std::span<const int> columns, int firstRow = 0) const;

    /// Throws for a cell that is blank or no number. `what` names it.
    double number(int row, int column, Decimal mark, const std::function<std::string()>& what) const;

    TablePreview preview() const;

    /// A row of -1 stands for the whole table.
    InputError error(int row, const std::string& cause) const;
    [[noreturn]] void doubt(int row, const std::string& cause) const;

    /// What may have been misread, with the file and the line.
    void warn(int row, const std::string& cause) { m_warnings.emplace_back(error(row, cause).what()); }
    const std::vector<std::string>& warnings() const { return m_warnings; }

private:
    static constexpr int sampledRows = 60;

    struct Row {
        u32 firstCell;
        u32 cells;
        u32 line : 31;
        bool startsQuoted : 1;
    };

    Table() = default;
    char guessSeparator(std::string_view text, long firstLine) const;
    void parse(std::string_view text, long line, int mostRows);
    std::pair<int, int> meritOfSeparator() const;
    void warnOfSwallowedRows(const Row& row, long lastLine);
    u32 cellsIn(int row) const;
    void dropCountLine();
    void dropRepeatedHeaders();
    bool hasRowNames(u32 headerCells) const;
    std::optional<int> headerRow(const std::function<bool(std::string_view)>& isKnown) const;
    void requireEvenRows(u32 headerCells) const;

    std::string m_name;
    TableOptions m_options;
    char m_separator = ',';       ///< 0 for a sheet.
    char m_otherSeparator = '\n'; ///< A tab, where the user has said that spaces separate.
    std::string m_letters;        ///< Every cell, end to end.
    std::vector<u32> m_ends{0};   ///< Cell i lies between ends i and i + 1.
    std::vector<Row> m_rows;
    std::vector<long> m_blankLines;
    std::vector<std::vector<std::string>> m_replaced; ///< By column; empty for those that are as written.
    std::vector<std::string> m_warnings;
    bool m_ignoresUnits = false;
    bool m_hasOwnFractions = false; ///< It is a sheet, some of whose numbers we have written with a decimal mark.
    int m_first = 0;
    int m_columns = 0;
    int m_addedColumns = 0;
    std::vector<std::string> m_header;
    std::map<std::string, std::vector<int>> m_columnsByHeading; ///< In lower case.
};

}
