#include "app/io/table_files.h"

#include "app/io/encodings.h"
#include "app/io/sheets/sheet.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

auto sheetCalled(const std::vector<Sheet>& sheets, const std::string& name)
{
    return std::ranges::find(sheets, lowercase(name),
                             [](const Sheet& sheet) { return lowercase(trimmed(sheet.name)); });
}

}

Table::Table(const std::string& file, const Sheet& sheet, const TableOptions& options, int rowsToRead)
    : m_name(file + "[" + abbreviated(sheet.name, 40) + "]"), m_options(options), m_separator('\0')
{
    for (const SheetRow& row : sheet.rows) {
        if (row.number <= options.skip || rows() == rowsToRead)
            continue;
        m_rows.push_back({u32(m_ends.size() - 1), u32(row.cells.size()), u32(row.number), false});
        for (const SheetCell& cell : row.cells) {
            m_hasOwnFractions |= cell.isNumber && cell.text.find('.') != std::string::npos;
            m_letters += cell.isNumber && options.decimal == Decimal::Comma ? replaced(cell.text, ".", ",") : cell.text;
            m_ends.push_back(u32(m_letters.size()));
        }
    }
    if (m_rows.empty())
        throw error(-1, "the sheet is empty.");
    if (sheet.hiddenRows > 0)
        warn(-1,
             fmt::format("{} of its rows are hidden or filtered out, and are read all the same.", sheet.hiddenRows));
}

Table readTable(const std::string& name, std::string_view bytes, const TableOptions& options, int rowsToRead,
                const std::function<bool(Table)>& suits)
{
    if (!holdsSheets(name, bytes)) {
        if (!options.sheet.empty())
            throw InputError(name, 0, "sheet is set, but this is no workbook.");
        return {name, decodeText(name, bytes), options, rowsToRead};
    }
    std::vector<Sheet> sheets = readSheets(name, bytes);
    std::vector<std::string> names;
    names.reserve(sheets.size());
    for (const Sheet& sheet : sheets)
        names.push_back(inQuotes(sheet.name));
    const std::string list = abbreviated(joined(names), 300);
    if (!options.sheet.empty()) {
        const auto named = sheetCalled(sheets, options.sheet);
        if (named == sheets.end())
            throw InputError(
                name, 0,
                fmt::format("no sheet called {} holds anything. Those that do are {}.", inQuotes(options.sheet), list));
        return {name, *named, options, rowsToRead};
    }

    std::ranges::stable_sort(sheets, {}, &Sheet::isHidden);
    const auto suitable = std::ranges::find_if(sheets, [&](const Sheet& sheet) {
        return suits && sheets.size() > 1 && sheet.rows.back().number > options.skip &&
               suits({name, sheet, options, 200});
    });
    Table table(name, suitable == sheets.end() ? sheets.front() : *suitable, options, rowsToRead);
    if (sheets.size() > 1)
        table.warn(-1, "this is the sheet that is read, of " + list + ". For another, set sheet to its name.");
    return table;
}

std::optional<Table> findSheet(const std::string& name, std::string_view bytes, const std::string& sheet)
{
    const std::vector<Sheet> sheets = holdsSheets(name, bytes) ? readSheets(name, bytes) : std::vector<Sheet>();
    const auto named = sheetCalled(sheets, sheet);
    return named == sheets.end() ? std::nullopt : std::optional(Table(name, *named, {}));
}

}
