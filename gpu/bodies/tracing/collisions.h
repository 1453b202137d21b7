#pragma once

#include "gpu/bodies/tracing/kinematics.h"

#include <functional>

namespace evoscope::bodies {

struct Contact {
    Expr distance;            ///< Between the surfaces; negative if they overlap.
    Vec3 offset;              ///< From the origin of the second geom's link.
    std::array<Vec3, 3> axes; ///< The normal, which points to the second geom, and two tangents.
};

/// A place where two geoms may touch. Most never do, so only the test is computed for all.
struct PossibleContact {
    Expr isTouching;
    std::function<Contact()> describe;
};

bool canCollide(Geom::Shape first, Geom::Shape second);
std::vector<PossibleContact> contactsOf(const TracedModel& model, const Kinematics& kinematics,
                                        const PairOf<Expr>& pair);

}
