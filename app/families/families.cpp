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

std::vector<std::string> reviewOf(const Problem& problem, const Snapshots& snapshots)
{
    if (snapshots.empty())
        return {};
    const Snapshot& snapshot = *snapshots.rbegin()->second;
    const auto review = ioOf(problem).review;
    std::vector<std::string> warnings = review ? review(problem, snapshot) : std::vector<std::string>();
    const Variety& variety = snapshot.variety;
    const bool isArchive = !variety.cells.empty();
    if (variety.isBlank() || !std::isfinite(snapshot.best))
        return warnings;
    if (variety.count == 0 && (snapshot.generation > 1 || !isArchive)) // Networks may enter only from the second on.
        warnings.push_back(fmt::format("The {} is empty. Look for {} that is NaN, or is never written.",
                                       isArchive ? "archive" : "front", isArchive ? "a descriptor" : "an objective"));
    else if (variety.count > 0 && variety.indicator == 0)
        warnings.emplace_back(isArchive
                                  ? "No elite is better than floor, so the QD score is 0."
                                  : "No member is better than reference in all objectives, so the hypervolume is 0.");
    return warnings;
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
