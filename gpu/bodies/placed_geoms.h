#pragma once

#include "gpu/bodies/model.h"

#include <span>

namespace evoscope::bodies {

/// A geom or a link, in the world.
struct Placement {
    Triple centre;
    std::array<Triple, 3> axes;
};

struct Placements {
    std::vector<Placement> links;
    std::vector<Placement> geoms;
};

Placements placementsOf(const Model& model, std::span<const float> positions);

}
