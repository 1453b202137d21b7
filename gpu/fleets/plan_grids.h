#pragma once

#include "gpu/core/data_grid.h"

namespace evoscope {

/// A row for each stop of the champion's plan, in the order of travel, with the depots and then the unserved stops.
DataGrid visitGrid(const GridSource& source);

/// A row for each of its routes.
DataGrid fleetRouteGrid(const GridSource& source);

}
