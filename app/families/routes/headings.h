#pragma once

#include "app/io/table.h"

// What the headings of a table of orders, or of vehicles, say that their columns hold.
namespace evoscope {

struct ColumnHeading {
    explicit ColumnHeading(std::string_view heading);

    std::vector<std::string> words; ///< In lower case, and without the unit.
    std::string unit;               ///< As in "Weight (kg)" or "x_mm".

    /// `phrases` have spaces between them, and none within.
    bool is(std::string_view phrases) const;
    bool has(std::string_view wanted) const;
};

/// The first four are measures of demand.
enum class OrderRole { Weight, Volume, Pallets, Demand, Service, Earliest, Latest, Window, Prize, None };

OrderRole orderRoleOf(std::string_view heading);

/// Those whose role is from `first` to `last`.
std::vector<int> columnsWithRoles(const Table& table, OrderRole first, OrderRole last);

}
