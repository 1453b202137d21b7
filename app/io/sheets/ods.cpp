// OpenDocument's spreadsheets (ODF 1.3, part 3, section 9).

#include "app/io/pattern.h"
#include "app/io/sheets/sheet_readers.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <set>

namespace evoscope {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): spans nest only a few deep.
void appendParagraph(pugi::xml_node paragraph, int depthLeft, std::string& text)
{
    for (const pugi::xml_node part : paragraph.children()) {
        const std::string_view name = part.name();
        if (name == "s" || name == "tab")
            text.append(std::clamp(part.attribute("c").as_int(1), 1, 20), ' ');
        else if (name == "line-break")
            text += '\n';
        else if (name.empty())
            text += part.value();
        else if (depthLeft > 0)
            appendParagraph(part, depthLeft - 1, text);
    }
}

SheetCell cellOfOds(pugi::xml_node cell)
{
    static const Pattern duration(R"(^PT(\d{1,9})H(\d\d?)M(\d\d?(?:\.\d+)?)S$)");
    static const Pattern plainNumber(R"(^(\d{1,20})(?:[.,](\d{1,20}))?$)");
    std::string shown;
    for (const pugi::xml_node paragraph : cell.children("p")) {
        appendParagraph(paragraph, 8, shown);
        shown += '\n';
    }
    shown = trimmed(shown);
    if (shown.starts_with('#') || shown.starts_with("Err:")) // A formula that has failed keeps the value 0.
        return {shown};
    if (const auto number = parseReal(cell.attribute("value").value())) {
        const auto digits = plainNumber.find(shown);
        return numberCell(*number, digits ? int((*digits)[1].size()) : 0, digits && (*digits)[2].size() == 2 ? 2 : 0);
    }
    if (const auto time = duration.find(cell.attribute("time-value").value())) {
        const auto part = [&](int index) { return parseReal((*time)[index]).value_or(0); };
        return {timeCellText(3600 * part(1) + 60 * part(2) + part(3))};
    }
    if (std::string date = cell.attribute("date-value").value(); !date.empty()) {
        date = replaced(replaced(date, "T00:00:00", ""), "T", " ");
        return {date.substr(0, date.size() == 19 && date.ends_with(":00") ? 16 : 19)};
    }
    const bool isPending = !cell.attribute("formula").empty() && cell.child("p").empty();
    return {isPending ? "a formula that has not been calculated" : shown};
}

long repeatsOf(pugi::xml_node node, const char* attribute)
{
    return std::max(node.attribute(attribute).as_int(1), 1);
}

void readOdsRows(pugi::xml_node table, SheetBuilder& sheets)
{
    long number = 1;
    for (const pugi::xml_node row : elementsCalled(table, "table-row")) {
        struct Run {
            long first, end;
            SheetCell cell;
        };
        std::vector<Run> runs;
        for (long column = 0; const pugi::xml_node cell : row.children()) {
            const long first = std::exchange(column, column + repeatsOf(cell, "number-columns-repeated"));
            if (SheetCell content = cellOfOds(cell); !content.text.empty())
                runs.push_back({first, column, std::move(content)});
        }
        const long end = number + repeatsOf(row, "number-rows-repeated");
        for (; number < end && !runs.empty(); ++number) {
            for (const Run& run : runs) {
                for (long column = run.first; column < run.end; ++column)
                    sheets.put(number, column, run.cell);
            }
            if (std::string_view(row.attribute("visibility").as_string("visible")) != "visible")
                sheets.noteHidden(number);
        }
        number = end;
    }
}

}

void readOds(const ZipFile& zip, SheetBuilder& sheets)
{
    const pugi::xml_document content = zip.xml("content.xml");
    std::set<std::string> hiddenStyles;
    for (const pugi::xml_node style : content.document_element().child("automatic-styles").children("style")) {
        if (!style.child("table-properties").attribute("display").as_bool(true))
            hiddenStyles.insert(style.attribute("name").value());
    }
    for (const pugi::xml_node table : content.document_element().child("body").child("spreadsheet").children("table")) {
        sheets.beginSheet(table.attribute("name").value(),
                          hiddenStyles.contains(table.attribute("style-name").value()));
        readOdsRows(table, sheets);
    }
}

}
