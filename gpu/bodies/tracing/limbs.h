#pragma once

// A body with four legs is too large for a GPU thread's registers, and slow even where it fits. But its legs meet only
// at the trunk. So a few lanes can step it together: each follows some of the limbs, and an equal share of the trunk.
// They run the same code with different constants, and add up their equations for the trunk before they solve them.

#include "gpu/bodies/model.h"
#include "gpu/bodies/tracing/expr.h"

namespace evoscope::bodies {

/// Where a lane's parts are in the whole model.
struct LaneParts {
    std::vector<int> links, positions, dofs, motors;
};

/// The model that each lane follows. The trunk's links and degrees of freedom come first.
struct TracedModel : ModelOf<Expr> {
    std::vector<LaneParts> lanes;
    int trunkLinks = 0;
    int trunkDofs = 0;

    int laneCount() const { return int(lanes.size()); }
};

/// It has one lane, unless the model has limbs that are built alike and never touch each other. The link `torso` stays
/// in the trunk.
TracedModel splitIntoLanes(const Model& model, int torso, int mostLanes);

}
