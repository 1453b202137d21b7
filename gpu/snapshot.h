#pragma once

#include "gpu/networks/network.h"

#include <map>
#include <memory>

namespace evoscope {

struct Histogram {
    static constexpr int bins = 32;

    std::vector<double> range; ///< The best score, where the first bin starts, and the worst.
    std::vector<int> counts;

    static void fields(auto visit, auto&... self)
    {
        visit("range", self.range...);
        visit("counts", self.counts...);
    }
};

struct SpeciesSummary {
    static constexpr const char* layout = "i4,i4,f4,f4";

    int id; ///< In order of birth.
    int size;
    float top;
    float mean;
};

struct DisputedEdge {
    static constexpr const char* layout = "i4,i4,f4";

    int from;
    int to;
    float share; ///< Of the population's tours that use it.
};

/// A copy of one generation, in host memory. What an algorithm does not have stays empty.
struct Snapshot {
    i64 generation = 0;
    double best = NAN;
    Histogram histogram;

    std::vector<int> route; ///< The champion's cities, in the order of travel.
    Ragged<Host, int> otherRoutes;
    std::vector<DisputedEdge> disputedEdges;

    Network network; ///< The champion.
    std::vector<SpeciesSummary> species;
    PackedGenomes speciesChampions;
    int atSizeLimit = 0; ///< Whether a genome cannot grow any further.

    static void fields(auto visit, auto&... self)
    {
        visit("generation", self.generation...);
        visit("best", self.best...);
        visit("histogram", self.histogram...);
        visit("route", self.route...);
        visit("other_routes", self.otherRoutes...);
        visit("disputed_edges", self.disputedEdges...);
        visit("network", self.network...);
        visit("species", self.species...);
        visit("species_champions", self.speciesChampions...);
        visit("at_size_limit", self.atSizeLimit...);
    }
};

/// By generation.
using Snapshots = std::map<i64, std::shared_ptr<const Snapshot>>;

}
