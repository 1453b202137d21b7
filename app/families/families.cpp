#include "app/families/family_io.h"
#include "app/families/request.h"

#include <fmt/format.h>

namespace evoscope {

FamilyIo tourIo();
FamilyIo fleetIo();
FamilyIo networkIo();
FamilyIo functionIo();

namespace {

Json varietyKeys(const Variety& variety, bool asJson)
{
    if (variety.isBlank())
        return Json::object();
    if (variety.cells.empty())
        return {
            {"front_size", variety.count},
            {"hypervolume", variety.indicator},
            {"reference", asJson ? Json(variety.reference) : Json(fmt::to_string(fmt::join(variety.reference, ",")))}};
    return {{"elites", variety.count},
            {"coverage", variety.coverage()},
            {"qd_score", variety.indicator},
            {"floor", numberOf(variety.reference.front())}};
}

}

const std::vector<FamilyIo>& families()
{
    static const std::vector<FamilyIo> all{tourIo(), fleetIo(), networkIo(), functionIo()};
    return all;
}

const FamilyIo& ioOf(const Problem& problem)
{
    return *std::ranges::find(families(), problem.family, &FamilyIo::family);
}

std::string typicalProblemFor(const FamilyIo& io, const Algorithm& algorithm)
{
    const auto suits = [&](const std::string& name) {
        return algorithm.suits(makePlan({.input = name}).setup.problem);
    };
    return suits(io.typicalProblem) ? io.typicalProblem
                                    : std::ranges::find_if(io.builtIns, suits, &BuiltInProblem::name)->name;
}

Json familyKeys(const Problem& problem, const Snapshots& snapshots, bool asJson)
{
    if (snapshots.empty())
        return Json::object();
    const Snapshot& last = *snapshots.rbegin()->second;
    Json keys = varietyKeys(last.variety, asJson);
    if (const auto summarise = ioOf(problem).summarise)
        keys.update(summarise(problem, last, asJson));
    return keys;
}

}
