#pragma once

// The numbers behind the views, for reading without the picture.

#include "gpu/core/algorithm.h"

#include <span>
#include <variant>

namespace evoscope {

/// Its rows are made when they are asked for, and it holds on to what they need.
struct DataGrid {
    /// Numbers stay numbers: the window writes them for people, and a file at full precision.
    using Cell = std::variant<double, std::string>;
    using Row = std::vector<Cell>;

    std::vector<std::string> headings;
    i64 rows = 0;
    std::function<Row(i64)> row;
};

DataGrid gridOfRows(std::vector<std::string> headings, const std::vector<DataGrid::Row>& rows);

/// A run at one of its generations.
struct GridSource {
    const Problem& problem;
    const Algorithm& algorithm;
    const Snapshot& snapshot;
    std::span<const Statistics> history;
    Answerer ask; ///< Empty if the problem's code may not run.
};

/// The columns that hold any number.
DataGrid historyGrid(const GridSource& source);

struct ViewGrid {
    std::string view;
    DataGrid (*make)(const GridSource&) = historyGrid;
    bool isChampion = false; ///< The view shows what an export of the champion holds.
    bool runsCode = false;
    bool followsSelection = false; ///< Like those two kinds, it is of one member.

    bool isOfOneMember() const { return isChampion || runsCode || followsSelection; }
};

/// The family's own, and those that every family has.
std::vector<ViewGrid> gridsOf(const Problem& problem);
std::optional<ViewGrid> findGrid(const Problem& problem, const std::string& view);

}
