#pragma once

#include "app/io/table.h"

// Columns of a table to learn whose numbers are written as amounts: 12 kg, or (12.50) for a loss.
namespace evoscope {

/// By column, for those that have one.
using Units = std::map<int, std::string>;

/// Makes plain numbers of those `columns` that hold amounts in one unit, and says so in `notes`.
Units readAmounts(Table& table, const std::vector<int>& columns, std::vector<std::string>& notes);

/// The same for a column of another table, whose unit must be the one that was learnt.
void readAmountsIn(Table& table, int column, const std::function<std::string()>& learntUnit);

}
