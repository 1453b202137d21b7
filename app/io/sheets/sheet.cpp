#include "app/io/sheets/sheet.h"

#include "app/io/files.h"
#include "app/io/sheets/sheet_readers.h"
#include "app/io/table.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

constexpr std::string_view zipSignature = "PK\3\4";
constexpr std::string_view oldOfficeSignature = "\xd0\xcf\x11\xe0";

void readZipped(const ZipFile& zip, SheetBuilder& sheets)
{
    if (zip.has("xl/workbook.xml"))
        readXlsx(zip, sheets);
    else if (zip.has("content.xml"))
        readOds(zip, sheets);
    else if (zip.has("doc.kml"))
        readPlacemarks(zip.xml("doc.kml"), sheets);
    else
        sheets.fail("this archive is no workbook of the kinds .xlsx and .ods. Unpack it, or save it as one of those.");
}

}

void SheetBuilder::beginSheet(std::string name, bool isHidden)
{
    m_sheets.push_back({std::move(name), isHidden});
}

void SheetBuilder::put(long row, long column, SheetCell cell)
{
    cell.text = trimmed(validUtf8(cell.text));
    if (cell.text.empty())
        return;
    std::vector<SheetRow>& rows = m_sheets.back().rows;
    if (row < (rows.empty() ? 1 : rows.back().number) || row > Table::mostLines || column < 0 ||
        column >= Table::mostColumns)
        fail(fmt::format("a cell lies outside the sheet or out of order, in row {}.", row));
    if (rows.empty() || rows.back().number < row)
        rows.push_back({row});
    std::vector<SheetCell>& cells = rows.back().cells;
    const long added = std::max(column + 1 - std::ssize(cells), 0L);
    m_bytes += std::ssize(cell.text) + (added + 1) * i64(sizeof(SheetCell));
    if (m_bytes > mostBytes)
        fail("its cells may take at most " + bytesToText(mostBytes) + " of memory. Save the table as CSV.");
    cells.resize(cells.size() + added);
    cells[column] = std::move(cell);
}

void SheetBuilder::noteHidden(long row)
{
    Sheet& sheet = m_sheets.back();
    sheet.hiddenRows += long(!sheet.rows.empty() && sheet.rows.back().number == row);
}

void SheetBuilder::fail(const std::string& cause) const
{
    throw InputError(m_file, 0, cause);
}

std::vector<Sheet> SheetBuilder::take()
{
    std::erase_if(m_sheets, [](const Sheet& sheet) { return sheet.rows.empty(); });
    if (m_sheets.empty())
        fail("the file is empty.");
    return std::move(m_sheets);
}

SheetCell numberCell(double value, int leastDigits, int leastDecimals)
{
    const std::string exact = fmt::format("{:.15g}", value); // Further digits are noise, which no spreadsheet shows.
    const std::string shown = fmt::format("{:0{}.{}f}", value, leastDecimals > 0 ? 0 : leastDigits, leastDecimals);
    return {parseReal(shown) == parseReal(exact) && std::abs(value) < 1e15 ? shown : exact, true};
}

std::string timeCellText(double seconds)
{
    const i64 whole = std::llround(seconds);
    return fmt::format("{:02}:{:02}", whole / 3600, whole / 60 % 60) +
           (whole % 60 > 0 ? fmt::format(":{:02}", whole % 60) : "");
}

bool holdsSheets(const std::string& name, std::string_view bytes)
{
    if (bytes.starts_with(zipSignature) || bytes.starts_with(oldOfficeSignature))
        return true;
    const std::string start = decodeText(name, bytes.substr(0, 1 << 12));
    const auto has = [&](const char* word) { return start.find(word) != std::string::npos; };
    const std::string extension = extensionOf(withoutGz(name));
    if (trimmed(start).starts_with('{'))
        return extension == ".geojson" || extension == ".json" || has("\"FeatureCollection\"");
    return trimmed(start).starts_with('<') &&
           (has("<gpx") || has("<kml") || extension == ".gpx" || extension == ".kml");
}

std::vector<Sheet> readSheets(const std::string& name, std::string_view bytes)
{
    SheetBuilder sheets(name);
    if (bytes.starts_with(oldOfficeSignature))
        sheets.fail("this workbook has a password, or is of the old kind .xls. Save it as .xlsx, without a password.");
    if (bytes.starts_with(zipSignature))
        readZipped(ZipFile(name, bytes), sheets);
    else if (const std::string text = decodeText(name, bytes); trimmed(text).starts_with('{'))
        readGeoJson(name, text, sheets);
    else
        readPlacemarks(parseXml(name, text), sheets);
    return sheets.take();
}

}
