#pragma once

#include "app/io/table.h"

namespace evoscope {

/// The table in a file's bytes, which may be delimited text, a workbook, GeoJSON, GPX or KML. Unless the options name a
/// sheet, it is the first visible one that `suits`, or else the first.
Table readTable(const std::string& name, std::string_view bytes, const TableOptions& options,
                int rowsToRead = Table::mostLines, const std::function<bool(Table)>& suits = {});

/// Empty unless the bytes are a workbook with that sheet, in any case of letters.
std::optional<Table> findSheet(const std::string& name, std::string_view bytes, const std::string& sheet);

}
