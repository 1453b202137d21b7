// Office Open XML's workbooks (ECMA-376, part 1, section 18).

#include "app/io/pattern.h"
#include "app/io/sheets/sheet_readers.h"
#include "gpu/core/text.h"

#include <chrono>
#include <fmt/format.h>
#include <map>

namespace evoscope {
namespace {

/// A date is a number too, and only its format gives it away.
struct CellFormat {
    bool isDateOrTime = false;
    int digits = 0;
    int decimals = 0;
};

CellFormat formatOfCode(const std::string& code)
{
    static const Pattern literals(R"("[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|;.*)");
    static const Pattern zeros(R"(^(0{1,20})(?:\.(0{1,20}))?$)");
    const std::string bare = literals.replace(lowercase(code), "");
    CellFormat format{bare.find_first_of("ydhs") != std::string::npos};
    if (const auto match = zeros.find(bare)) {
        format.digits = int((*match)[1].size());
        format.decimals = int((*match)[2].size());
    }
    return format;
}

std::vector<CellFormat> readCellFormats(const ZipFile& zip)
{
    if (!zip.has("xl/styles.xml"))
        return {};
    std::map<int, CellFormat> byNumber{{2, {.decimals = 2}}};
    for (const int date : {14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58})
        byNumber[date].isDateOrTime = true;
    for (const int time : {18, 19, 20, 21, 32, 33, 45, 46, 47})
        byNumber[time].isDateOrTime = true;
    const pugi::xml_document styles = zip.xml("xl/styles.xml");
    for (const pugi::xml_node own : styles.document_element().child("numFmts").children("numFmt"))
        byNumber[own.attribute("numFmtId").as_int()] = formatOfCode(own.attribute("formatCode").value());
    std::vector<CellFormat> formats;
    for (const pugi::xml_node style : styles.document_element().child("cellXfs").children("xf"))
        formats.push_back(byNumber[style.attribute("numFmtId").as_int()]);
    return formats;
}

/// Without the readings that Japanese names carry.
std::string richText(pugi::xml_node item)
{
    std::string text = item.child("t").text().get();
    for (const pugi::xml_node run : item.children("r"))
        text += run.child("t").text().get();
    return replaced(text, "_x000D_", "");
}

/// Of a reference such as AB12.
long columnOfReference(std::string_view reference)
{
    long column = 0;
    for (const char letter : reference.substr(0, std::min(reference.find_first_of("0123456789"), std::size_t(5))))
        column = 26 * column + letter - 'A' + 1;
    return column - 1;
}

class XlsxReader {
public:
    XlsxReader(const ZipFile& zip, SheetBuilder& sheets) : m_zip(zip), m_sheets(sheets), m_formats(readCellFormats(zip))
    {
    }

    void read()
    {
        const pugi::xml_document relations = m_zip.xml("xl/_rels/workbook.xml.rels");
        std::map<std::string, std::string> parts;
        for (const pugi::xml_node relation : relations.document_element().children()) {
            const std::string target = relation.attribute("Target").value();
            const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
            parts[relation.attribute("Id").value()] = part;
            if (std::string_view(relation.attribute("Type").value()).ends_with("/sharedStrings"))
                readStrings(m_zip.xml(part));
        }
        const pugi::xml_document workbook = m_zip.xml("xl/workbook.xml");
        m_countsFrom1904 = workbook.document_element().child("workbookPr").attribute("date1904").as_bool();
        for (const pugi::xml_node sheet : workbook.document_element().child("sheets").children("sheet")) {
            m_sheets.beginSheet(sheet.attribute("name").value(),
                                std::string_view(sheet.attribute("state").as_string("visible")) != "visible");
            readRows(m_zip.xml(parts[sheet.attribute("id").value()]));
        }
    }

private:
    void readStrings(const pugi::xml_document& table)
    {
        for (const pugi::xml_node item : table.document_element().children("si"))
            m_strings.push_back(richText(item));
    }

    void readRows(const pugi::xml_document& sheet)
    {
        long number = 0;
        for (const pugi::xml_node row : sheet.document_element().child("sheetData").children("row")) {
            number = row.attribute("r").empty() ? number + 1 : row.attribute("r").as_int();
            long column = -1;
            for (const pugi::xml_node cell : row.children("c")) {
                column = cell.attribute("r").empty() ? column + 1 : columnOfReference(cell.attribute("r").value());
                m_sheets.put(number, column, cellOf(cell));
            }
            if (row.attribute("hidden").as_bool())
                m_sheets.noteHidden(number);
        }
    }

    SheetCell cellOf(pugi::xml_node cell) const
    {
        const std::string_view type = cell.attribute("t").as_string("n");
        const std::string value = cell.child("v").text().get();
        if (type == "inlineStr")
            return {richText(cell.child("is"))};
        if (value.empty())
            return {cell.child("f").empty() || type == "str" ? "" : "a formula that has not been calculated"};
        if (type == "s") {
            const i64 index = parseInteger(value).value_or(-1);
            if (index < 0 || index >= std::ssize(m_strings))
                m_sheets.fail("the workbook is damaged (a cell refers to a text that it lacks).");
            return {m_strings[index]};
        }
        if (type == "b")
            return {value == "0" ? "FALSE" : "TRUE"};
        const auto number = type == "n" ? parseReal(value) : std::nullopt;
        if (!number)
            return {value};
        const unsigned style = cell.attribute("s").as_uint();
        const CellFormat format = style < m_formats.size() ? m_formats[style] : CellFormat();
        if (format.isDateOrTime && *number >= 0 && *number < 3e6)
            return {momentOf(*number)};
        return numberCell(*number, format.digits, format.decimals);
    }

    /// The first days of the calendar stand for times and durations.
    std::string momentOf(double days) const
    {
        using namespace std::chrono;
        const i64 seconds = std::llround(days * 86'400);
        if (days < 61)
            return timeCellText(double(seconds));
        const year_month_day date(sys_days(m_countsFrom1904 ? 1904y / 1 / 1 : 1899y / 12 / 30) +
                                  std::chrono::days(seconds / 86'400));
        return fmt::format("{}-{:02}-{:02} {}", int(date.year()), unsigned(date.month()), unsigned(date.day()),
                           seconds % 86'400 == 0 ? "" : timeCellText(double(seconds % 86'400)));
    }

    const ZipFile& m_zip;
    SheetBuilder& m_sheets;
    std::vector<CellFormat> m_formats;
    std::vector<std::string> m_strings;
    bool m_countsFrom1904 = false;
};

}

void readXlsx(const ZipFile& zip, SheetBuilder& sheets)
{
    XlsxReader(zip, sheets).read();
}

}
