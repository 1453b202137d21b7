#pragma once

#include "app/families/roads/road_network.h"
#include "app/io/files.h"

namespace evoscope {

/// From an extract of OpenStreetMap, in PBF or XML.
RoadNetwork readExtract(const Path& path, TravelMode mode);

/// The same, from the user's cache folder if the file has been read before.
RoadNetwork cachedExtract(const Path& path, TravelMode mode);

}
