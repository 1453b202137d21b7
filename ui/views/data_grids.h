#pragma once

#include "ui/scene.h"

#include <variant>

// The numbers behind the views, for reading without the picture.
namespace evoscope {

/// Its rows are made when they are asked for, and it holds on to what they need.
struct DataGrid {
    /// Numbers stay numbers: the window writes them for people, and a file at full precision.
    using Cell = std::variant<double, QString>;
    using Row = std::vector<Cell>;

    QStringList headings;
    i64 rows = 0;
    std::function<Row(i64)> row;
};

DataGrid historyGrid(const Scene& scene);
DataGrid routeGrid(const Scene& scene);
DataGrid weightGrid(const Scene& scene);
DataGrid replayGrid(const Scene& scene);
DataGrid speciesGrid(const Scene& scene);
DataGrid histogramGrid(const Scene& scene);
DataGrid predictionGrid(const Scene& scene);

}
