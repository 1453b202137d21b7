#include "app/formats/csv_writer.h"

#include "app/formats/table_numbers.h"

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

std::string historyHeader(bool hasName)
{
    std::vector<std::string> cells;
    cells.reserve(statisticsColumns.size() + 1);
    for (const NamedColumn& column : statisticsColumns)
        cells.emplace_back(column.name);
    if (hasName)
        cells.emplace_back("run");
    return csvLine(cells);
}

std::string historyLines(std::span<const Statistics> rows, const std::string& name)
{
    std::string text;
    for (const Statistics& row : rows) {
        for (const NamedColumn& column : statisticsColumns)
            text.append(csvCell(row.*column.member)).push_back(',');
        if (name.empty())
            text.pop_back();
        text.append(csvCell(name)).push_back('\n');
    }
    return text;
}

}
