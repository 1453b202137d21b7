#include "app/families/functions/lent_function.h"
#include "app/families/functions/own_function.h"
#include "app/families/functions/point_files.h"
#include "gpu/functions/built_in.h"
#include "gpu/functions/variety_formulas.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

const BuiltInFunction* findBuiltInFunction(const std::string& name)
{
    const auto* found = std::ranges::find(builtInFunctions, name, &BuiltInFunction::name);
    return found == builtInFunctions.end() ? nullptr : found;
}

Problem readBuiltInFunction(const Reading& reading)
{
    int dimensions = 10;
    i64 instance = 0;
    reading.declare.integer("dimensions", dimensions, 1, Function::mostVariables,
                            "How many variables the function has.");
    reading.declare.integer("instance", instance, 0, 1'000'000'000,
                            "0 is the plain formula. Any other shifts and rotates it, and the minimum stays 0.");
    Function function = makeBuiltInFunction(*findBuiltInFunction(reading.input.name), dimensions, instance);
    startWarm(function, reading.declare);
    return problemOf(reading.input.name, std::move(function));
}

const VarietyFunction* findVarietyFunction(const std::string& name)
{
    const auto* found = std::ranges::find(varietyFunctions, name, &VarietyFunction::name);
    return found == varietyFunctions.end() ? nullptr : found;
}

Problem readVarietyFunction(const Reading& reading)
{
    Function function = makeVarietyFunction(findVarietyFunction(reading.input.name)->formula, reading.declare);
    startWarm(function, reading.declare);
    return problemOf(reading.input.name, std::move(function));
}

template <Function (*read)(const Reading&)>
Problem readOwnFunction(const Reading& reading)
{
    Function function = read(reading);
    if (function.criteria.objectives.empty())
        reading.declare.choice("goal", function.maximize, {"minimize", "maximize"},
                               "Seek the lowest value, or the highest.");
    startWarm(function, reading.declare);
    Problem problem = problemOf(reading.input.title(), std::move(function));
    problem.needsCpu = reading.input.format != formats::source;
    problem.isCompiledLate = !problem.needsCpu;
    return problem;
}

/// A struct with `inputs` is a task, whatever else it declares.
bool isFunctionSource(const Input& input, const Settings&)
{
    const std::string text = input.text();
    return !findStructWith(text, functionInterface.member).empty() && findStructWith(text, "inputs").empty();
}

Json scorePoint(const Scoring& scoring, const Setup& setup)
{
    const Function& function = setup.problem.as<Function>();
    if (!function.measure)
        throw InputError(scoring.input, 0, "its function is not at hand, so nothing can be scored.");
    const std::vector<double> x = readPoint(scoring.solution, function);
    std::vector<double> excesses(function.constraints.size());
    VarietyMeasures measures{};
    const double value = function.measure(x.data(), excesses.data(), &measures);
    const double violation = violationOf(excesses.data(), int(excesses.size()));
    if (violation != 0)
        scoring.warn("The point breaks a constraint.");
    Json json{{"score", value}};
    json.update(pointKeys(function, x, {value, violation}, excesses));
    for (int index = 0; const NamedObjective& objective : function.criteria.objectives)
        json["objectives"][objective.name] = asWritten(measures.objectives[index++]);
    for (int index = 0; const Descriptor& descriptor : function.criteria.descriptors)
        json["descriptors"][descriptor.name] = asWritten(measures.descriptors[index++]);
    return json;
}

Json summarisePoint(const Problem& problem, const Snapshot& snapshot, bool asJson)
{
    constexpr std::size_t mostOnALine = 20;
    const Function& function = problem.as<Function>();
    const auto& best = snapshot.as<FunctionSnapshot>();
    if (best.champion.empty())
        return Json::object();
    Json json = pointKeys(function, function.valuesAt(best.champion), best.value, best.excesses);
    if (asJson)
        return json;

    Json lines = Json::object();
    if (!function.constraints.empty())
        lines["feasible"] = best.isFeasible() ? "yes" : "no";
    for (const char* group : {"variables", "constraints"}) {
        std::vector<std::string> pairs;
        for (const auto& [name, value] : json[group].items())
            pairs.push_back(pairs.size() < mostOnALine ? fmt::format("{}={:.8g}", name, value.get<double>()) : "…");
        pairs.resize(std::min(pairs.size(), mostOnALine + 1));
        if (!pairs.empty())
            lines[group] = joined(pairs, " ");
    }
    return lines;
}

Json pointAsGenome(const Problem& problem, const Snapshot& snapshot)
{
    const Function& function = problem.as<Function>();
    const auto& details = snapshot.as<FunctionSnapshot>();
    return pointKeys(function, function.valuesAt(details.champion), details.value, {});
}

std::vector<std::string> reviewPoint(const Problem& problem, const Snapshot& snapshot)
{
    const auto& best = snapshot.as<FunctionSnapshot>();
    if (best.champion.empty() || best.isFeasible())
        return {};
    std::vector<std::string> broken;
    for (std::size_t index = 0; index < best.excesses.size(); ++index) {
        if (!(best.excesses[index] <= 0))
            broken.push_back(
                fmt::format("{} by {:.4g}", inQuotes(problem.as<Function>().constraints[index]), best.excesses[index]));
    }
    if (broken.empty() || !std::isfinite(best.value.violation))
        return {"No point had a finite value. Look for a NaN in the function."};
    if (!problem.as<Function>().measure)
        return {"No point that was tried keeps all the constraints."};
    return {"No point that was tried keeps all the constraints. The nearest exceeds " + joined(broken) + "."};
}

}

FamilyIo functionIo()
{
    std::vector<BuiltInProblem> builtIns;
    builtIns.reserve(builtInFunctions.size() + varietyFunctions.size());
    for (const BuiltInFunction& function : builtInFunctions)
        builtIns.push_back({function.name, function.summary});
    for (const VarietyFunction& function : varietyFunctions)
        builtIns.push_back({function.name, function.summary});
    const auto isVariety = [](const Input& input, const Settings&) {
        return findVarietyFunction(input.name) != nullptr;
    };
    const auto isBuiltIn = [](const Input& input, const Settings&) {
        return findBuiltInFunction(input.name) != nullptr;
    };
    const auto hasVariables = [](const Input&, const Settings& settings) { return settings.contains("variables"); };
    return {
        .family = &functionFamily(),
        .builtIns = builtIns,
        .typicalProblem = "rastrigin",
        .formats = {{.name = formats::builtIn, .read = readBuiltInFunction, .claims = isBuiltIn},
                    {.name = formats::builtIn, .read = readVarietyFunction, .claims = isVariety},
                    {.name = formats::source, .read = readOwnFunction<readFunctionSource>, .claims = isFunctionSource},
                    {.name = formats::program, .read = readOwnFunction<readFunctionProgram>, .claims = hasVariables},
                    {formats::lentFunction, readOwnFunction<readLentFunction>}},
        .exports = {{".csv", "Best point as a table", writePointCsv}, {".json", "Best point as JSON", writePointJson}},
        .score = scorePoint,
        .genomeOf = pointAsGenome,
        .warmStartOf =
            [](const Problem& problem, const Snapshot& snapshot) {
                return pointText(problem.as<Function>().valuesAt(snapshot.as<FunctionSnapshot>().champion));
            },
        .summarise = summarisePoint,
        .review = reviewPoint,
        .isWarmStartText = isPointText,
        .readWarmStart = [](const Path& path,
                            const Problem& problem) { return pointText(readPoint(path, problem.as<Function>())); }};
}

}
