#pragma once

#include "gpu/core/data_grid.h"

#include <QString>

class QWidget;

namespace evoscope {

/// Shows the numbers behind a view as they are now, and returns at once.
void showGrid(QWidget* parent, const QString& title, DataGrid grid);

}
