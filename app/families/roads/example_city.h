#pragma once

#include "app/families/roads/road_network.h"

namespace evoscope {

/// The value of `roads` that stands for this city.
inline constexpr const char* exampleRoads = "example";

/// An invented town on a river, with bridges, parks and one-way streets. Its coordinates lie in the open sea.
RoadNetwork exampleCity(TravelMode mode);

/// A day's orders there, as CSV.
std::string exampleOrders();

}
