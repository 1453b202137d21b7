#pragma once

#include "gpu/routes/travel.h"

#include <numbers>

namespace evoscope {

enum class TravelMode { Car, Bike, Foot };

struct RoadNode {
    static constexpr const char* layout = "i4,i4,f4";

    Location place;
    float delay = 0; ///< Seconds; infinite for a barrier.
};

struct Road {
    static constexpr const char* layout = "i8,f4,f4,f4,u2,u2";

    i64 way = 0;          ///< Its number in OpenStreetMap.
    float speeds[2]{};    ///< In km/h, along its nodes and against them; 0 where it is closed.
    float reluctance = 1; ///< Drivers avoid an alley as if it took this many times as long.
    u16 isPrivate = 0;    ///< It is only for those who have a stop on it.
    u16 isFerry = 0;
};

/// A forbidden turn, or the only one that is allowed.
struct TurnRule {
    static constexpr const char* layout = "i4,i4";

    int via = -1; ///< The node, unless the turn leads over further ways.
    int isOnly = 0;
};

/// All that one way of travelling can use.
struct RoadNetwork {
    std::vector<RoadNode> nodes;
    std::vector<Road> roads;
    Ragged<Host, int> paths; ///< The nodes of each road: two or more.
    std::vector<TurnRule> rules;
    Ragged<Host, i64> ruleWays; ///< Of each rule, from the first to the last.
    StreetMap map;

    static void fields(auto visit, auto&... self)
    {
        visit("nodes", self.nodes...);
        visit("roads", self.roads...);
        visit("paths", self.paths...);
        visit("rules", self.rules...);
        visit("rule_ways", self.ruleWays...);
        visit("map", self.map...);
    }

    /// Of a place in `paths.values`.
    Point placeAt(i64 step) const { return nodes[paths.values[step]].place.degrees(); }
    i64 firstStepOf(int road) const { return road == 0 ? 0 : paths.ends[road - 1]; }
};

/// Metres to the east and to the north, which is exact enough within a region.
class LocalPlane {
public:
    explicit LocalPlane(Point origin) : m_origin(origin), m_shrink(std::cos(origin.y * std::numbers::pi / 180)) {}

    Point operator()(Point place) const
    {
        constexpr double metresPerDegree = 111'195;
        return {std::remainder(place.x - m_origin.x, 360) * m_shrink * metresPerDegree,
                (place.y - m_origin.y) * metresPerDegree};
    }

private:
    Point m_origin;
    double m_shrink;
};

}
