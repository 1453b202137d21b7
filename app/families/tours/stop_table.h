#pragma once

#include "app/families/tours/stop_columns.h"
#include "app/runs/input.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// How a table of stops is read, for a tour or for a fleet.
struct StopTableKeys {
    explicit StopTableKeys(const Input& input) : table{.isLegacy = input.isLegacy()} {}

    StopKeys columns;
    TableOptions table;
    bool leavesOutBadRows = false;
    std::string added;

    void declare(Declarations& declare);
};

/// With the added rows. Of a workbook, it takes the sheet that has coordinates.
Table openStopTable(const Input& input, const StopTableKeys& keys, int rowsToRead);

/// A row is a stop. Adds to the table's warnings what looks like a mistake. `checkRest` throws for a row whose other
/// cells are bad, and any rows that are left out are taken from the table too.
TourProblem readStops(Table& table, StopColumns columns, bool leavesOutBadRows,
                      const std::function<void(int row)>& checkRest = {});

/// Shows in the form which column a key has found. It may be negative.
void noteColumn(const Table& table, const char* key, int column, Declarations& declare);
void noteColumns(const Table& table, const StopColumns& columns, Declarations& declare);

}
