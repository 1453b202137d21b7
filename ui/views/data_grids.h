#pragma once

#include "ui/scene.h"

// The numbers behind the views, for reading without the picture.
namespace evoscope {

/// Its rows are made when they are asked for, and it holds on to what they need.
struct DataGrid {
    QStringList headings;
    i64 rows = 0;
    std::function<QStringList(i64)> row;
};

DataGrid historyGrid(const Scene& scene);
DataGrid routeGrid(const Scene& scene);
DataGrid weightGrid(const Scene& scene);
DataGrid replayGrid(const Scene& scene);
DataGrid speciesGrid(const Scene& scene);
DataGrid histogramGrid(const Scene& scene);
DataGrid predictionGrid(const Scene& scene);

}
