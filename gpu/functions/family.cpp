#include "gpu/functions/family.h"

#include "gpu/core/backends.h"
#include "gpu/core/family.h"
#include "gpu/functions/landscape.h"

namespace evoscope {

EVO_ON_EACH_BACKEND(Algorithm functionCmaesAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm functionEsAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm functionDeAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm functionElitesAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm functionNsgaAlgorithm())

namespace {

std::vector<Algorithm> functionAlgorithms(const DeviceInfo& device)
{
    return {EVO_FOR_DEVICE(device, functionCmaesAlgorithm)(), EVO_FOR_DEVICE(device, functionEsAlgorithm)(),
            EVO_FOR_DEVICE(device, functionDeAlgorithm)(), EVO_FOR_DEVICE(device, functionElitesAlgorithm)(),
            EVO_FOR_DEVICE(device, functionNsgaAlgorithm)()};
}

SnapshotDetails loadFunctionSnapshot(const Archive& archive, const Problem& problem, std::vector<Member>& members)
{
    auto details = loadedOrDefault<FunctionSnapshot>(archive, snapshotPrefix);
    const Function& function = problem.as<Function>();
    const std::size_t size = function.variables.size();
    const auto holds = [](const auto& values, std::size_t count) { return values.empty() || values.size() == count; };
    requireSound(holds(details.champion, size) &&
                     details.excesses.size() == (details.champion.empty() ? 0 : function.constraints.size()),
                 "a snapshot's champion");
    requireSound(details.members.size() == members.size() * details.champion.size() &&
                     details.memberValues.size() == members.size() && (members.empty() || !details.champion.empty()),
                 "a snapshot's members");
    requireSound(holds(details.mean, size) && holds(details.covariance, details.mean.size() * size),
                 "a snapshot's distribution");
    return details;
}

Span<double> pointOfMember(const FunctionSnapshot& details, int member)
{
    return view(details.members).row(member, std::ssize(details.champion));
}

/// Only the sum of a member's excesses is kept.
SnapshotDetails detailsOfPoint(const Snapshot& snapshot, int member)
{
    const auto& details = snapshot.as<FunctionSnapshot>();
    const Span<double> point = pointOfMember(details, member);
    FunctionSnapshot chosen = snapshot.variety.isBlank() ? details : FunctionSnapshot(); // An archive may be huge.
    chosen.champion.assign(point.begin(), point.end());
    chosen.value = details.memberValues[member];
    chosen.excesses.assign(details.excesses.size(), NAN);
    for (int axis = 0; axis < snapshot.variety.axes(); ++axis)
        (snapshot.variety.cells.empty() ? chosen.objectives : chosen.descriptors)
            .push_back(snapshot.variety.measure(member, axis));
    return chosen;
}

Traits traitsOfPoint(const Snapshot& snapshot, int member)
{
    Traits traits;
    for (int index = 0; const double coordinate : pointOfMember(snapshot.as<FunctionSnapshot>(), member))
        traits.values[index++ % Traits::count] += float(coordinate - 0.5);
    return traits;
}

DataGrid variableGrid(const GridSource& source)
{
    const Function& function = source.problem.as<Function>();
    const auto& details = source.snapshot.as<FunctionSnapshot>();
    const std::vector<double> best = function.valuesAt(details.champion);
    const std::vector<VariableBounds> bounds = function.bounds();
    std::vector<DataGrid::Row> rows;
    for (int index = 0; index < int(best.size()); ++index) {
        const auto [low, median, high] = spreadOf(details.members, function.dimensions(), index);
        const VariableBounds& own = bounds[index];
        rows.push_back({function.variables[index].name, best[index], own.valueAt(low), own.valueAt(median),
                        own.valueAt(high), own.low, own.high});
    }
    return gridOfRows({"Variable", "Best", "5%", "Median", "95%", "Lower bound", "Upper bound"}, rows);
}

DataGrid memberGrid(const GridSource& source)
{
    const auto function = source.problem.share<Function>();
    std::vector<std::string> headings;
    for (const Dimension& variable : function->variables)
        headings.push_back(variable.name);
    const std::vector<double>& members = source.snapshot.as<FunctionSnapshot>().members;
    return {headings, std::ssize(members) / std::max(function->dimensions(), 1), [function, members](i64 index) {
                const Span<double> row = view(members).row(index, function->dimensions());
                const std::vector<double> values = function->valuesAt({row.begin(), row.end()});
                return DataGrid::Row(values.begin(), values.end());
            }};
}

}

const Family& functionFamily()
{
    static const Family family{
        "functions",    functionAlgorithms, loadFunctionSnapshot,
        detailsOfPoint, traitsOfPoint,      {{"landscape", memberGrid}, {"variables", variableGrid}},
        memberGrid};
    return family;
}

Problem problemOf(std::string name, Function function)
{
    const auto shared = std::make_shared<const Function>(std::move(function));
    Problem problem{std::move(name),
                    &functionFamily(),
                    shared,
                    {.maximizes = shared->maximize,
                     .title = "Value",
                     .goal = shared->mark,
                     .goalTitle = "Solved",
                     .isSolvable = shared->mark.has_value(),
                     .spansMagnitudes = !shared->maximize},
                    shared->criteria};
    if (const std::vector<NamedObjective>& objectives = shared->criteria.objectives; !objectives.empty()) {
        problem.objective.title = objectives.front().name;
        problem.algorithm = "nsga2";
    } else if (shared->seeksVariety) {
        problem.algorithm = "map-elites";
    }
    if (shared->measure && !shared->isCostly)
        problem.answer = [shared](const Archive& question) { return answerWithLandscape(*shared, question); };
    return problem;
}

}
