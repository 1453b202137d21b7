#pragma once

// What the searches that keep many answers share.

#include "gpu/core/criteria.h"
#include "gpu/core/parameters.h"
#include "gpu/core/progress.h"
#include "gpu/core/snapshot.h"

namespace evoscope {

/// What they are told of a candidate.
struct Evaluated {
    static constexpr const char* layout = "f8,f4,f4,f4,f4,f4,f4,f4,f4,f4,f4";

    double score;
    float freshScore; ///< On episodes that take no part in any choice; NaN if there are none.
    VarietyMeasures measures;
};

/// When they have converged.
struct VarietyStall {
    int patience = 300;
    float tolerance = 1e-4f;

    void declare(Declarations& declare, const std::string& indicator)
    {
        declare.group("Run", Change::Live);
        declare.integer("patience", patience, 1, 1'000'000'000, "Generations without a record until convergence.");
        declare.real("tolerance", tolerance, 0, 1,
                     "A record must raise the " + indicator + " by more than this share.");
    }

    /// Enters a generation's indicator. One lane calls it.
    EVO_SHARED void update(VarietyProgress& progress, double indicator, i64 generation, bool isNews = false) const
    {
        progress.indicator = indicator;
        if (generation == 1 || isNews || progress.hasStalled || indicator > progress.record * (1 + double(tolerance))) {
            progress.record = greater(indicator, progress.record);
            progress.improvedAt = generation;
        }
        progress.hasStalled = generation - progress.improvedAt >= patience;
    }
};

/// A round number a little beyond the `worst` of some costs, so that seeds tend to agree on it.
EVO_SHARED inline double roundedBeyond(double best, double worst)
{
    const double spread = worst > best ? worst - best : greater(fabs(worst), 1.0);
    const double digits = floor(log10(spread));
    const double unit = pow(10.0, fabs(digits));
    const double beyond = worst + spread / 10;
    return digits < 0 ? ceil(beyond * unit) / unit : ceil(beyond / unit) * unit;
}

/// How many members a snapshot takes. One of a run that rests takes all, and others are cut to about a megabyte.
inline i64 affordableMembers(const Snapshot& snapshot, int mostMembers, i64 bytesOfGenome)
{
    constexpr i64 bytesForEachOfSample = 7000;
    return snapshot.isWhole ? 1 << 30 : clip<i64>(mostMembers * bytesForEachOfSample / (bytesOfGenome + 50), 2, 10'000);
}

}
