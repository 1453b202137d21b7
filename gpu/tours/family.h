#pragma once

#include "gpu/core/problem.h"
#include "gpu/core/ragged.h"
#include "gpu/core/snapshot.h"
#include "gpu/routes/itinerary.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

struct DisputedEdge {
    static constexpr const char* layout = "i4,i4,f4";

    int from;
    int to;
    float share; ///< Of the population's tours that use it.
};

struct TourSnapshot {
    std::vector<int> route;        ///< The champion's cities, in the order of travel.
    Ragged<Host, int> otherRoutes; ///< Of the snapshot's members.
    std::vector<DisputedEdge> disputedEdges;

    static void fields(auto visit, auto&... self)
    {
        visit("route", self.route...);
        visit("other_routes", self.otherRoutes...);
        visit("disputed_edges", self.disputedEdges...);
    }
};

/// Those of `route` that `other` lacks in either direction. Each is the place in `route` at which it begins.
std::vector<int> differingLegs(const TourProblem& problem, Span<int> route, Span<int> other);

Itinerary itineraryOf(const TourProblem& problem, const std::vector<int>& route);

const Family& tourFamily();
Problem problemOf(std::string name, TourProblem tour);

}
