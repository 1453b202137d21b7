#pragma once

#include "app/families/tours/forbidden_legs.h"
#include "app/io/table.h"

namespace evoscope {

struct MatrixKeys {
    NoRoad noRoad;
    bool mirrors = true;

    void declare(Declarations& declare);
};

/// By its names or its diagonal. Throws if it may as well be a few stops.
bool looksLikeMatrix(const Table& table, const MatrixKeys& keys);

/// The cost from each row's stop to each column's, with names above, beside, both or neither.
TourProblem readCostMatrix(Table& table, const MatrixKeys& keys);

}
