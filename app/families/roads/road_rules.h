#pragma once

// What OpenStreetMap's tags mean to a car, a bike or a walker. A car's speeds follow those of OSRM's usual profile.

#include "app/families/roads/road_network.h"

#include <optional>

namespace evoscope {

/// The value of a key; empty if there is none.
using OsmTags = std::function<std::string_view(const char* key)>;

/// Empty if the way cannot be used in either direction.
std::optional<Road> roadOf(const OsmTags& tags, TravelMode mode);

/// Of a node, in seconds. Infinite for a barrier.
float delayOf(const OsmTags& tags, TravelMode mode);

/// Of a relation: whether its turn is the only one allowed. Empty if it does not apply.
std::optional<bool> turnRuleOf(const OsmTags& tags, TravelMode mode);

/// The seconds lost in turning by `angle`, from 0 for straight on to π for turning back.
double turnSeconds(double angle, TravelMode mode);

std::optional<MapFeature> lineFeatureOf(const OsmTags& tags);
std::optional<MapFeature> areaFeatureOf(const OsmTags& tags);

}
