#pragma once

#include "gpu/core/algorithm.h"
#include "gpu/core/data_grid.h"
#include "gpu/core/population_map.h"

namespace evoscope {

struct Itinerary;

/// A kind of problem, as far as the engine is concerned. A Problem points to its own, so there is no list of them here.
struct Family {
    std::string name;

    /// The first is the default.
    std::vector<Algorithm> (*algorithmsOn)(const DeviceInfo&);

    /// Throws an InputError for details that do not fit the problem or the members. For a snapshot without a sample, it
    /// makes members of any genomes that there are.
    SnapshotDetails (*loadDetails)(const Archive&, const Problem&, std::vector<Member>&);

    /// Details whose champion is that member of the sample.
    SnapshotDetails (*detailsOfMember)(const Snapshot&, int member);
    Traits (*traitsOf)(const Snapshot&, int member);

    std::vector<ViewGrid> grids;

    /// A row for each member of a snapshot. Null unless a genome is a few named numbers.
    DataGrid (*genomeGrid)(const GridSource&) = nullptr;

    bool backEndsAgree = false;    ///< A seed gives the same run on the CPU and on a GPU.
    bool hasEarlyChampion = false; ///< There is one before the first generation is complete.

    /// Of a snapshot's champion. Null unless solutions are routes.
    Itinerary (*itineraryOf)(const Problem&, const Snapshot&) = nullptr;

    std::vector<Algorithm> algorithms = algorithmsOn({}); ///< Those of the CPU, which describe the others too.
};

}
