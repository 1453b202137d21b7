#include "app/families/tours/table_problem.h"

#include "app/families/tours/cost_matrix.h"
#include "app/families/tours/stop_table.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

void noteWhatWasRead(const Table& table, const StopColumns& columns, bool isMatrix, Declarations& declare)
{
    const auto note = [&](const char* key, int column) {
        if (column >= 0)
            declare.noteDetected(key, table.header().empty() ? fmt::format("column {}", column + 1)
                                                             : table.header()[column]);
    };
    declare.noteDetected("table", isMatrix ? "matrix" : "stops");
    note(columns.isGeographic ? "longitude" : "x", columns.across);
    note(columns.isGeographic ? "latitude" : "y", columns.up);
    note("name", columns.name);
}

}

TourProblem readTableProblem(const std::string& name, std::string_view text, bool isLegacy, Declarations& declare,
                             std::vector<std::string>& warnings)
{
    enum class Kind { Auto, Stops, Matrix };
    Kind kind = Kind::Auto;
    StopKeys keys;
    MatrixKeys matrixKeys{{.isLegacy = isLegacy}};
    TableOptions options{.isLegacy = isLegacy};
    declare.choice("table", kind, {"auto", "stops", "matrix"}, "Whether a row is a stop, or its costs to all stops.");
    keys.declare(declare);
    matrixKeys.declare(declare);
    options.declare(declare);

    // Enough to know that there are too many stops, below any titles, or to ask whether the table is one to learn.
    constexpr int rowsToRead = 2 * mostCities;
    Table table(name, text, options, rowsToRead);
    const bool isCutShort = table.rows() == rowsToRead;
    bool isMatrix = kind != Kind::Stops && (kind == Kind::Matrix || !keys.namesCoordinates());
    try {
        isMatrix = isMatrix && (kind == Kind::Matrix || looksLikeMatrix(table, matrixKeys));
        const StopColumns columns = isMatrix ? StopColumns() : findStopColumns(table, keys);
        if (isCutShort || (!isMatrix && table.rows() > mostCities))
            throw table.error(-1, fmt::format("a tour may have at most {} stops, and the table has more.", mostCities));
        TourProblem problem = isMatrix ? readCostMatrix(table, matrixKeys) : readStops(table, columns);
        warnings.insert(warnings.end(), table.warnings().begin(), table.warnings().end());
        noteWhatWasRead(table, columns, isMatrix, declare);
        return problem;
    } catch (AmbiguousTable& doubt) {
        suggestColumns(table, doubt.preview);
        doubt.preview.isMatrix = isMatrix;
        doubt.preview.isLearnt &= !isMatrix;
        throw;
    }
}

}
