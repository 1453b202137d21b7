#include "app/io/sheets/workbook_writer.h"

#include "app/io/files.h"
#include "app/io/pattern.h"
#include "app/io/sheets/xml.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <unicode/unistr.h>
#include <xlsxwriter.h>

namespace evoscope {
namespace {

void requireWritten(lxw_error error)
{
    if (error != LXW_NO_ERROR)
        throw std::runtime_error(std::string("The workbook could not be made. ") + lxw_strerror(error));
}

class WorkbookWriter {
public:
    explicit WorkbookWriter(const Path& path)
        : m_book(workbook_new(path.c_str()), lxw_workbook_free), m_heading(workbook_add_format(m_book.get())),
          m_clock(workbook_add_format(m_book.get())), m_text(workbook_add_format(m_book.get()))
    {
        format_set_bold(m_heading);
        format_set_bottom(m_heading, LXW_BORDER_THIN);
        format_set_num_format(m_clock, "[hh]:mm");
        format_set_num_format(m_text, "@");
    }

    void add(const OutputSheet& content)
    {
        lxw_worksheet* const sheet = workbook_add_worksheet(m_book.get(), freeName(content.name).c_str());
        requireWritten(sheet ? LXW_NO_ERROR : LXW_ERROR_SHEETNAME_ALREADY_USED);
        const DataGrid& grid = content.grid;
        std::vector<std::size_t> widths(grid.headings.size(), 6);
        const auto putText = [&](i64 row, int column, const std::string& text, lxw_format* format) {
            widths[column] = std::clamp<std::size_t>(characterCount(text), widths[column], 45);
            requireWritten(
                worksheet_write_string(sheet, row, column, abbreviated(validUtf8(text), 16'000).c_str(), format));
        };
        for (int column = 0; column < std::ssize(widths); ++column)
            putText(0, column, grid.headings[column], m_heading);
        for (i64 row = 0; row < grid.rows; ++row) {
            for (int column = 0; const DataGrid::Cell& cell : grid.row(row)) {
                const bool isClock = content.clockColumns.contains(column);
                if (const auto* text = std::get_if<std::string>(&cell))
                    putText(row + 1, column, *text, m_text);
                else if (const double number = std::get<double>(cell); std::isfinite(number))
                    requireWritten(worksheet_write_number(sheet, row + 1, column,
                                                          isClock ? std::round(number) / (24 * 60) : number,
                                                          isClock ? m_clock : nullptr));
                ++column;
            }
        }
        for (int column = 0; column < std::ssize(widths); ++column)
            worksheet_set_column(sheet, column, column, double(widths[column]) + 3, nullptr);
        worksheet_write_string(sheet, grid.rows + 2, 0, content.footnote.c_str(), nullptr);
        worksheet_freeze_panes(sheet, 1, 0);
        worksheet_set_landscape(sheet);
        worksheet_fit_to_pages(sheet, 1, 0);
        worksheet_repeat_rows(sheet, 0, 0);
    }

    void close() { requireWritten(workbook_close(m_book.release())); }

private:
    std::string freeName(const std::string& wanted)
    {
        static const Pattern forbidden(R"([\[\]:*?/\\'])");
        std::string stem;
        icu::UnicodeString::fromUTF8(trimmed(forbidden.replace(xmlText(wanted), " ")))
            .tempSubString(0, 24)
            .toUTF8String(stem);
        std::string name = stem;
        for (int copy = 2; !m_names.insert(icu::UnicodeString::fromUTF8(name).foldCase()).second; ++copy)
            name = stem + " " + std::to_string(copy);
        return name;
    }

    std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> m_book;
    lxw_format* m_heading;
    lxw_format* m_clock;
    lxw_format* m_text;
    std::set<icu::UnicodeString> m_names{u"", u"history"}; ///< Excel keeps the second for itself.
};

}

std::string writeWorkbook(const std::vector<OutputSheet>& sheets)
{
    const TemporaryFolder folder(std::filesystem::temp_directory_path() / "evoscope-");
    WorkbookWriter writer(folder.path() / "book.xlsx"); // The library writes only to files.
    for (const OutputSheet& sheet : sheets)
        writer.add(sheet);
    writer.close();
    return readFile(folder.path() / "book.xlsx");
}

}
