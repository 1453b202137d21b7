#pragma once

// Roads as the searches see them. A vertex is an arc, which is a stretch of road in one direction between two
// junctions, and a link is a turn onto the next. That way a turn can have a cost, or be forbidden.

#include "app/families/roads/road_network.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>

namespace evoscope {

/// For a turn and the arc after it.
struct TurnCost {
    float weight = 0; ///< What the search minimises.
    float seconds = 0;
    float metres = 0;
};

struct RoadArc {
    int road;
    int from, to; ///< Places in the network's `paths.values`.
};

using LinkGraph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, TurnCost, boost::no_property, u32, u32>;

/// The first vertices are the departures from the stops, then come the arrivals at them, and then the arcs.
struct TurnGraph {
    /// `stops` are nodes of the network.
    TurnGraph(const RoadNetwork& network, const std::vector<int>& stops, TravelMode mode, bool minimisesTime);

    LinkGraph links;
    std::vector<RoadArc> arcs; ///< An arc that lies within a turn rule is there again for that rule.
};

/// Dijkstra's search, which ends once it has settled `count` vertices from `first` on.
struct ShortestPaths {
    ShortestPaths(const LinkGraph& graph, u32 source, u32 first, u32 count);

    bool reaches(u32 vertex) const { return weights[vertex] < std::numeric_limits<double>::max(); }

    std::vector<double> weights;
    std::vector<u32> links; ///< The last one on the way to each vertex, by its index.
    std::vector<u32> previous;
};

/// For each place in `paths.values`, whether the road from there to the next can be reached from most others, and left.
std::vector<bool> connectedSteps(const RoadNetwork& network, TravelMode mode);

}
