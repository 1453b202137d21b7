#include "gpu/core/snapshot.h"

#include "gpu/core/family.h"
#include "gpu/core/population_map.h"

#include <set>

namespace evoscope {

namespace {

bool fitsProblem(const Variety& variety, const Criteria& criteria, std::size_t members)
{
    if (variety.isBlank())
        return members <= 10'000 && variety.cells.empty() && variety.fronts.empty();
    if (variety.measures.size() != members * variety.axes())
        return false;
    if (variety.cells.empty())
        return variety.reference.size() == criteria.objectives.size() && variety.fronts.size() == members;
    double cells = 1;
    for (const int along : variety.cells)
        cells *= along > 0 ? along : NAN;
    return variety.cells.size() == criteria.descriptors.size() && cells <= Variety::mostCells && variety.stride > 0 &&
           variety.fronts.empty() && (variety.freshScores.empty() || variety.freshScores.size() == members) &&
           std::ranges::all_of(variety.measures, [](float value) { return std::isfinite(value); });
}

}

Archive archiveOf(const Snapshot& snapshot)
{
    Archive archive;
    store(archive, snapshotPrefix, snapshot);
    if (snapshot.variety.isBlank())
        std::erase_if(archive, [](const auto& array) { return array.first.find(".variety.") != std::string::npos; });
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
    requireSound(fitsProblem(snapshot.variety, problem.criteria, snapshot.members.size()) &&
                     std::ranges::none_of(snapshot.members,
                                          [](const Member& member) {
                                              return member.group < -1 ||
                                                     std::max(member.group, member.rank) > 2'000'000'000;
                                          }),
                 "a snapshot's members");
    snapshot.details = problem.family->loadDetails(archive, problem, snapshot.members);
    if (snapshot.mapAxes.empty())
        placeOnMap(snapshot, problem, {});
    return snapshot;
}

Snapshot withChampion(const Snapshot& snapshot, int member, const Problem& problem)
{
    Snapshot chosen{snapshot.generation, snapshot.members.at(member).score, snapshot.histogram};
    chosen.details = problem.family->detailsOfMember(snapshot, member);
    return chosen;
}

std::vector<int> representatives(const Snapshot& snapshot, int most)
{
    const int count = int(snapshot.members.size());
    std::vector<int> chosen;
    std::set<int> groups;
    for (int member = 0; member < count && int(chosen.size()) < most; ++member) {
        if (const int group = snapshot.members[member].group; group >= 0 && groups.insert(group).second)
            chosen.push_back(member);
    }
    for (int place = 0; groups.empty() && place < std::min(most, count); ++place)
        chosen.push_back(sampledRank(place, std::min(most, count), count));
    return chosen;
}

Snapshots::const_iterator snapshotAt(const Snapshots& snapshots, std::optional<i64> generation)
{
    const auto after = generation ? snapshots.upper_bound(*generation) : snapshots.end();
    return after == snapshots.begin() ? after : std::prev(after);
}

}
