#pragma once

#include "app/io/table.h"

namespace evoscope {

/// The columns that the user names. Empty ones are found by their headings.
struct StopKeys {
    std::string x, y, latitude, longitude, name, row;

    void declare(Declarations& declare);
    bool namesCoordinates() const { return !(x + y + latitude + longitude).empty(); }
};

struct StopColumns {
    int across = -1; ///< x or longitude.
    int up = -1;
    int name = -1; ///< Negative if there is none.
    bool isGeographic = false;
    bool isChosen = false;  ///< The user's keys say what the coordinates are.
    std::optional<int> row; ///< Holds each stop's row in an earlier table.
};

/// Finds the table's header too.
StopColumns findStopColumns(Table& table, const StopKeys& keys);

/// Makes `preview` suggest the likeliest columns.
void suggestColumns(const Table& table, TablePreview& preview);

}
