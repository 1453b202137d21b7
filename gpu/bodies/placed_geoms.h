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

/// How far each link's colliding geoms are from touching the ground; infinite if it has none, or there is no ground.
std::vector<double> clearancesOf(const Model& model, const Placements& placed);

}
