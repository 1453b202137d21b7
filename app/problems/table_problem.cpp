#include "app/problems/table_problem.h"

#include "app/problems/cost_matrix.h"
#include "app/problems/stop_table.h"

namespace evoscope {

TourProblem readTableProblem(const std::string& name, std::string_view text, Declarations& declare,
                             std::vector<std::string>& warnings)
{
    enum class Kind { Auto, Stops, Matrix };
    Kind kind = Kind::Auto;
    StopKeys keys;
    TableOptions options;
    declare.choice("table", kind, {"auto", "stops", "matrix"}, "Whether a row is a stop, or its costs to all stops.");
    keys.declare(declare);
    options.declare(declare);

    Table table(name, text, options);
    bool isMatrix = kind != Kind::Stops && (kind == Kind::Matrix || !keys.namesCoordinates());
    try {
        isMatrix = isMatrix && (kind == Kind::Matrix || looksLikeMatrix(table));
        return isMatrix ? readCostMatrix(table) : readStops(table, findStopColumns(table, keys), warnings);
    } catch (AmbiguousTable& doubt) {
        suggestColumns(table, doubt.preview);
        doubt.preview.isMatrix = isMatrix;
        doubt.preview.isLearnt &= !isMatrix;
        throw;
    }
}

}
