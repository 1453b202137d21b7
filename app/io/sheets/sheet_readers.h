#pragma once

#include "app/io/sheets/sheet.h"
#include "app/io/sheets/xml.h"
#include "app/io/sheets/zip_file.h"

namespace evoscope {

void readXlsx(const ZipFile& zip, SheetBuilder& sheets);
void readOds(const ZipFile& zip, SheetBuilder& sheets);
void readGeoJson(const std::string& name, std::string_view text, SheetBuilder& sheets);

/// Of GPX or KML.
void readPlacemarks(const pugi::xml_document& document, SheetBuilder& sheets);

/// A number as a spreadsheet keeps it, with the zeros that its format shows: 01067, or 9.30.
SheetCell numberCell(double value, int leastDigits, int leastDecimals);

/// As 09:30, with seconds only if there are any.
std::string timeCellText(double seconds);

}
