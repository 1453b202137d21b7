#pragma once

#include "app/families/roads/road_network.h"

namespace evoscope {

/// Adds a node to the network for each place, on the nearest road that can be reached and left, and returns those
/// nodes. Places at one point of a road share theirs.
std::vector<int> snapToRoads(RoadNetwork& network, const std::vector<Point>& places, TravelMode mode);

}
