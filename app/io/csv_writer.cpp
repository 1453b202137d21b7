#include "app/io/csv_writer.h"

#include "app/io/table_numbers.h"

#include <algorithm>

namespace evoscope {

std::string csvCell(std::string_view text)
{
    const std::string_view bare = trimmed(text);
    const bool isTelephone = bare.starts_with('+') && bare.find(' ') != std::string_view::npos;
    const bool isFormula = bare.find_first_of("=+-@") == 0 && (isTelephone || !isNumber(bare));
    std::string cell = isFormula ? "'" : "";
    for (const char letter : text)
        cell.append(letter == '"' ? 2 : 1, letter);
    return cell.find_first_of(",;\"\n\r\t") == std::string::npos ? cell : '"' + cell + '"';
}

std::string csvCell(double number)
{
    return std::isfinite(number) ? toText(number) : std::string();
}

std::string csvLine(const std::vector<std::string>& cells)
{
    return joined(cells, ",") + '\n';
}

std::string markedAsUtf8(const std::string& csv)
{
    return std::ranges::all_of(csv, [](char byte) { return byte > 0; }) ? csv : "\xef\xbb\xbf" + csv;
}

std::string gridCsv(const DataGrid& grid)
{
    const auto lineOf = [](const DataGrid::Row& row) {
        std::vector<std::string> cells;
        for (const DataGrid::Cell& cell : row)
            cells.push_back(std::visit([](const auto& content) { return csvCell(content); }, cell));
        return csvLine(cells);
    };
    std::string text = lineOf({grid.headings.begin(), grid.headings.end()});
    for (i64 row = 0; row < grid.rows; ++row)
        text += lineOf(grid.row(row));
    return text;
}

}
