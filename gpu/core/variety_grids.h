#pragma once

#include "gpu/core/data_grid.h"

namespace evoscope {

/// A row for each elite of an archive.
DataGrid archiveGrid(const GridSource& source);

/// A row for each member that no other dominates.
DataGrid frontGrid(const GridSource& source);

}
