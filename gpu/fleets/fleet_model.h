#pragma once

// The problem as the search sees it. All its numbers are integers, so that both back ends decide alike.
//
// Its nodes are the stops, numbered so that neighbours lie close in memory, then the depots, and last `nowhere`, where
// open routes end. Much is indexed by a side: 0 looks towards a route's start, and 1 towards its end. Side 1 counts
// time backwards, as negative numbers, so that one piece of code finds both the earliest and the latest times.

#include "gpu/core/deep_copy.h"
#include "gpu/fleets/fleet_problem.h"

namespace evoscope {

/// No time and no leg reaches this, so that a few of them add up in an int. It also marks a leg without a road.
inline constexpr int beyondReach = 1 << 28;

struct alignas(16) StopFacts {
    int demand[mostMeasures];
    int service;
    int opens[2];        ///< When service may begin at the earliest, and end at the latest.
    i64 prize;           ///< What leaving it out costs.
    i64 tripCost;        ///< No route of its own costs less.
    int remoteness;      ///< The distance to the nearest depot.
    u16 bulk;            ///< Its demand as a share of the largest vehicle, in 65535ths.
    u16 pinnedType : 14; ///< The only type that may serve it, counted from 1; 0 if any may.
    u16 isRequired : 1;
    u16 isHopeless : 1; ///< It is required, and no vehicle can serve it alone.
};

struct TypeFacts {
    int capacity[mostMeasures];
    int rate; ///< The cost of a unit of distance.
    i64 fixedCost;
    i64 longestDistance;
    int opens[2]; ///< The shift.
    int longestDuration;
    int count;
    u16 depots[2];
};

template <class Memory>
struct FleetModel {
    int nodes = 0;
    int routes = 0;        ///< How many a plan has room for.
    int breadth = 0;       ///< Of a list of neighbours.
    int stopsPerRoute = 0; ///< A guess.
    double costsPerUnit = 1;
    double typicalLeg = 0; ///< Its cost, which is the unit of temperature.
    bool isSymmetric = true;
    bool isTimed = false;
    bool limitsDuration = false;
    bool limitsDistance = false;
    bool hasGaps = false; ///< Some legs have no road.

    // Without a matrix, a leg is int(length * stepsPerUnit + bias) * step.
    double stepsPerUnit = 1;
    double bias = 0;
    int step = 1;

    Array<Memory, Point> points;
    Array<Memory, int> distances;
    Array<Memory, int> times; ///< Empty if a leg's time is its distance.
    Array<Memory, StopFacts> stops;
    Array<Memory, TypeFacts> types;
    Array<Memory, u16> neighbours; ///< For each stop, itself and then the nearest others.
    Array<Memory, int> sites;      ///< Of each node, in the problem.

    static void fields(auto visit, auto&... self)
    {
        visit("nodes", self.nodes...);
        visit("routes", self.routes...);
        visit("breadth", self.breadth...);
        visit("stops_per_route", self.stopsPerRoute...);
        visit("costs_per_unit", self.costsPerUnit...);
        visit("typical_leg", self.typicalLeg...);
        visit("is_symmetric", self.isSymmetric...);
        visit("is_timed", self.isTimed...);
        visit("limits_duration", self.limitsDuration...);
        visit("limits_distance", self.limitsDistance...);
        visit("has_gaps", self.hasGaps...);
        visit("steps_per_unit", self.stepsPerUnit...);
        visit("bias", self.bias...);
        visit("step", self.step...);
        visit("points", self.points...);
        visit("distances", self.distances...);
        visit("times", self.times...);
        visit("stops", self.stops...);
        visit("types", self.types...);
        visit("neighbours", self.neighbours...);
        visit("sites", self.sites...);
    }

    EVO_SHARED int stopCount() const { return int(stops.size); }
    EVO_SHARED bool isStop(int node) const { return node < stopCount(); }
    EVO_SHARED int nowhere() const { return nodes - 1; }

    EVO_SHARED int distance(int from, int to) const
    {
        if (distances.size > 0)
            return distances.data[from * nodes + to];
        const double across = points[from].x - points[to].x;
        const double up = points[from].y - points[to].y;
        const double length = sqrt(unfusedProduct(across, across) + unfusedProduct(up, up));
        return greater(from, to) == nowhere() ? 0 : int(unfusedProduct(length, stepsPerUnit) + bias) * step;
    }

    /// Of the leg between `node` and its neighbour on `side`, whose distance is known.
    EVO_SHARED int travelTime(int node, int side, int neighbour, int distance) const
    {
        return times.size == 0 ? distance : times.data[side == 0 ? neighbour * nodes + node : node * nodes + neighbour];
    }
};

/// Throws an InputError if the problem's numbers span too wide a range for the search's integers.
void requireSearchable(const FleetProblem& problem);

FleetModel<Host> makeFleetModel(const FleetProblem& problem, int threads);

/// How many routes a plan has room for.
int routeRoom(const FleetProblem& problem);

/// Fills in the lists of neighbours, and what follows from them.
void listNearestStops(FleetModel<Host>& model, int threads);

}
