#pragma once

#include "app/io/table.h"

// Columns that hold both coordinates in a cell: "52.52, 13.40", or POINT (13.40 52.52) in well-known text.
namespace evoscope {

enum class PairOrder { Unknown, XY, LongitudeFirst, LatitudeFirst };

/// The first such column, once the table's header has been found.
std::optional<int> findPairColumn(const Table& table);

/// Adds the column's two halves to the table, as its last columns, and returns what the cells or the heading say of
/// them.
PairOrder splitPairs(Table& table, int column);

}
