#pragma once

#include "ui/views/data_grids.h"

class QWidget;

namespace evoscope {

/// Shows the numbers behind a view as they are now, and returns at once.
void showGrid(QWidget* parent, const QString& title, DataGrid grid);

}
