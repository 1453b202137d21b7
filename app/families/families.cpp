#include "app/families/family_io.h"

namespace evoscope {

FamilyIo tourIo();
FamilyIo fleetIo();
FamilyIo networkIo();
FamilyIo functionIo();

const std::vector<FamilyIo>& families()
{
    static const std::vector<FamilyIo> all{tourIo(), fleetIo(), networkIo(), functionIo()};
    return all;
}

const FamilyIo& ioOf(const Problem& problem)
{
    return *std::ranges::find(families(), problem.family, &FamilyIo::family);
}

Json familyKeys(const Problem& problem, const Snapshots& snapshots, bool asJson)
{
    const auto summarise = snapshots.empty() ? nullptr : ioOf(problem).summarise;
    return summarise ? summarise(problem, *snapshots.rbegin()->second, asJson) : Json::object();
}

}
