#pragma once

// What tells a problem's good answers apart: descriptors for MAP-Elites, and objectives for NSGA-II.

#include "gpu/core/measures.h"

#include <string>
#include <vector>

namespace evoscope {

struct DescriptorRange {
    double low = 0;
    double high = 1;

    /// Of `cells` equal ones. A value outside the range belongs to the nearest.
    EVO_SHARED int cellOf(float value, int cells) const
    {
        return int(clip((value - low) / (high - low) * cells, 0.0, cells - 1.0));
    }
};

struct Descriptor {
    std::string name;
    DescriptorRange range;
};

struct NamedObjective {
    std::string name;
    bool maximizes = false;
    double reference = NAN; ///< The hypervolume is measured from here, unless the user says otherwise.
};

struct Criteria {
    std::vector<Descriptor> descriptors;
    std::vector<NamedObjective> objectives; ///< None, or at least two.
    double floor = NAN;                     ///< The score that adds nothing to a QD score, if that is known.
};

/// From lists such as "x=0:1, y=-5:5" and "mass, stiffness:max". Either may be empty. Throws an InputError.
Criteria parseCriteria(const std::string& descriptors, const std::string& objectives);

}
