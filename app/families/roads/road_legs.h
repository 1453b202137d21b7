#pragma once

#include "app/families/roads/road_network.h"

#include <memory>

namespace evoscope {

struct PieceLink {
    static constexpr const char* layout = "u4,u4,f4";

    u32 from;
    u32 to;
    float weight;
};

/// All that a run keeps of the roads. The shapes of all legs would be too many, so it keeps the pieces of road that
/// any leg uses, and finds a leg's way among those again when it is drawn.
struct RoadLegs {
    std::vector<int> deciseconds; ///< From a row's stop to a column's; negative where there is no way.
    std::vector<int> decimetres;
    std::vector<float> offRoad;    ///< The metres from each stop to its road.
    std::vector<u8> isOutside;     ///< Of the extract.
    Ragged<Host, Location> pieces; ///< First the departures from the stops, and then the arrivals.
    std::vector<PieceLink> links;
    StreetMap map;

    static void fields(auto visit, auto&... self)
    {
        visit("deciseconds", self.deciseconds...);
        visit("decimetres", self.decimetres...);
        visit("off_road", self.offRoad...);
        visit("is_outside", self.isOutside...);
        visit("pieces", self.pieces...);
        visit("links", self.links...);
        visit("map", self.map...);
    }
};

/// The quickest or the shortest ways between all places, found on all cores.
RoadLegs findLegs(RoadNetwork network, const std::vector<Point>& places, TravelMode mode, bool minimisesTime);

/// The quickest ways, from an OSRM server.
RoadLegs askOsrm(std::string server, const std::vector<Point>& places, TravelMode mode, double patienceSeconds = 60);

/// Throws an InputError if the legs are damaged.
Travel travelAlong(RoadLegs legs, const std::vector<Point>& places);

}
