#include "gpu/core/snapshot.h"

#include "gpu/core/family.h"

namespace evoscope {

Archive archiveOf(const Snapshot& snapshot)
{
    Archive archive;
    store(archive, snapshotPrefix, snapshot);
    if (snapshot.details.storeIn)
        snapshot.details.storeIn(archive, snapshot.details.value);
    return archive;
}

Snapshot snapshotFrom(const Archive& archive, const Problem& problem)
{
    auto snapshot = loadedOrDefault<Snapshot>(archive, snapshotPrefix);
    const Histogram& histogram = snapshot.histogram;
    requireSound(histogram.range.size() == (histogram.counts.empty() ? 0 : 2) &&
                     histogram.counts.size() <= Histogram::bins,
                 "a snapshot's histogram");
    snapshot.details = problem.family->loadDetails(archive, problem);
    return snapshot;
}

Snapshots::const_iterator snapshotAt(const Snapshots& snapshots, std::optional<i64> generation)
{
    const auto after = generation ? snapshots.upper_bound(*generation) : snapshots.end();
    return after == snapshots.begin() ? after : std::prev(after);
}

}
