#pragma once

// Tables that are not delimited text: the sheets of workbooks, and the points of GeoJSON, GPX and KML.

#include "gpu/core/portable.h"

#include <string>
#include <vector>

namespace evoscope {

struct SheetCell {
    std::string text;      ///< A date is 2026-03-31, a time 09:30, and a number has a decimal point.
    bool isNumber = false; ///< The file says so.
};

struct SheetRow {
    long number = 0; ///< From 1.
    std::vector<SheetCell> cells;
};

struct Sheet {
    std::string name;
    bool isHidden = false;
    std::vector<SheetRow> rows; ///< Only those that hold anything.
    long hiddenRows = 0;
};

/// A small file can describe a huge table, so its cells are counted as they are made.
class SheetBuilder {
public:
    static constexpr i64 mostBytes = 1L << 30;

    explicit SheetBuilder(std::string file) : m_file(std::move(file)) {}

    void beginSheet(std::string name, bool isHidden = false);

    /// Rows must come in order. Columns count from 0.
    void put(long row, long column, SheetCell cell);

    /// Once its cells have been put.
    void noteHidden(long row);

    [[noreturn]] void fail(const std::string& cause) const;

    /// Without the empty ones.
    std::vector<Sheet> take();

private:
    std::string m_file;
    std::vector<Sheet> m_sheets;
    i64 m_bytes = 0;
};

/// Whether readSheets() is the reader for these bytes, as opposed to that of delimited text.
bool holdsSheets(const std::string& name, std::string_view bytes);

/// At least one. Throws an InputError that names the file.
std::vector<Sheet> readSheets(const std::string& name, std::string_view bytes);

}
