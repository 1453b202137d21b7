#pragma once

// All that a warp keeps while it tries a move.

#include "gpu/fleets/overlay.h"
#include "gpu/fleets/working_plan.h"

namespace evoscope::inline EVO_BACKEND {

inline constexpr int mostLooseStops = 32;
inline constexpr int mostTouchedRoutes = 16;
inline constexpr int mostLandmarks = 16;
inline constexpr int mostTouchedStops = 80;
inline constexpr int mostStrings = 6;

/// Where a string was cut out.
struct RouteGap {
    u16 route;
    u16 beside[2];
};

template <bool isTimed>
struct DraftMemory {
    Overlay<StopLink, mostTouchedStops, 512> links;
    Overlay<RouteState, mostTouchedRoutes, 256> routes;
    Overlay<RouteClock, isTimed ? 96 : 1, isTimed ? 256 : 8> clocks[2];
    i64 change; ///< In cost, so far.
    u32 sortKeys[mostLooseStops];
    u16 loose[mostLooseStops];    ///< The stops that wait for a place,
    u16 ordered[mostLooseStops];  ///< and the same in the order of their insertion.
    u16 landmarks[mostLandmarks]; ///< Stops beside which there is likely to be room.
    RouteGap gaps[mostStrings];
    int looseCount;
    int landmarkCount;
    int isChanged[mostTouchedRoutes];   ///< By index among the touched routes.
    u16 formerRoutes[mostTouchedStops]; ///< By index among the touched stops.
    bool isAccepted;
    bool takesVehicle;
};

/// A place for a stop, between two nodes of a route.
struct Insertion {
    int route; ///< Absent for a new one,
    int type;  ///< which then has this type.
    int beside[2];
    int legs[2];
    int detour;
};

}
