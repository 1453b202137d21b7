#include "app/families/code/crash_guard.h"
#include "app/families/code/host_compiler.h"
#include "app/families/code/nvrtc.h"
#include "app/families/code/untrusted_code.h"
#include "app/families/functions/own_function.h"
#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/functions/function_library.h"

#include <fmt/format.h>
#include <set>

namespace evoscope {
namespace {

Function functionFromOutline(const std::string& origin, const std::string& outline)
{
    return readJson(outline, origin + ": the function's outline", [&](const StoredJson& json) {
        Function function{parseVariables(origin, json.at("variables")),
                          split(json.at("constraints").get<std::string>(), ',')};
        if (const double mark = numberOr(json.at("solved"), NAN); std::isfinite(mark))
            function.mark = mark;
        adoptCriteria(function, origin, json);
        return function;
    });
}

class LibraryFunction final : public FunctionEvaluator {
public:
    LibraryFunction(std::shared_ptr<const SourceFile> source, const FunctionLibrary& library, int constraints,
                    Stream& stream)
        : m_source(std::move(source)), m_library(library), m_constraints(constraints),
          m_stream(dynamic_cast<CpuStream&>(stream))
    {
    }

    bool evaluate(const Points& points, u32) override
    {
        const auto dimensions = int(points.bounds.size);
        const i64 scratchBytes = (dimensions + m_constraints) * i64(sizeof(double));
        m_stream.parallelFor(points.values.size, 1, scratchBytes, [&](i64 first, i64 last, void* scratch) {
            auto* const x = static_cast<double*>(scratch);
            double* const excesses = x + dimensions;
            guarded(*m_source, [&] {
                for (i64 point = first; point < last; ++point) {
                    for (int index = 0; index < dimensions; ++index)
                        x[index] = points.variable(point, index);
                    std::fill_n(excesses, m_constraints, 0);
                    VarietyMeasures measures{};
                    const double value = m_library.measure(x, excesses, measures);
                    points.report(point, {value, violationOf(excesses, m_constraints)}, measures);
                }
            });
        });
        return true;
    }

private:
    std::shared_ptr<const SourceFile> m_source;
    const FunctionLibrary& m_library;
    int m_constraints;
    CpuStream& m_stream;
};

/// A constraint without a name would be ignored in silence, and one too many would overwrite something else.
void requireNamedConstraints(const SourceFile& source, const Function& function)
{
    constexpr double untouched = -0x1.23456p900;
    std::vector<double> excesses(std::size_t(4) * Function::mostConstraints, untouched);
    try {
        function.measure(function.valuesAt(std::vector<double>(function.dimensions(), 0.5)).data(), excesses.data(),
                         nullptr);
    } catch (const TaskFailure&) { // NOLINT(bugprone-empty-catch): a run reports it.
    }
    while (!excesses.empty() && excesses.back() == untouched)
        excesses.pop_back();
    if (excesses.size() > function.constraints.size())
        throw InputError(source.name(), 0,
                         fmt::format("constrain() writes {} excesses, but constraints names only {}.", excesses.size(),
                                     function.constraints.size()));
}

}

SearchSpace parseVariables(const std::string& origin, const std::string& list)
try {
    SearchSpace variables;
    for (const std::string& entry : split(list, ','))
        variables.push_back(parseDimension(entry, "Each entry of variables"));
    if (variables.empty() || variables.size() > Function::mostVariables)
        throw InputError(
            fmt::format("A function has from 1 to {} variables, as in x=-5:5,y=0:1.", Function::mostVariables));
    requireSensible(variables);
    return variables;
} catch (const InputError& error) {
    if (origin.empty())
        throw SettingError("variables", error.what());
    throw InputError(origin, 0, error.what());
}

void adoptCriteria(Function& function, const std::string& origin, const StoredJson& outline)
try {
    const std::set<std::string> names(function.constraints.begin(), function.constraints.end());
    if (names.size() != function.constraints.size() || names.contains("") || names.size() > Function::mostConstraints)
        throw InputError(fmt::format("constraints must list up to {} different names.", Function::mostConstraints));
    function.criteria = parseCriteria(outline.value("descriptors", ""), outline.value("objectives", ""));
    function.seeksVariety = !function.criteria.descriptors.empty();
    function.maximize = !function.criteria.objectives.empty() && function.criteria.objectives.front().maximizes;
} catch (const InputError& error) {
    throw InputError(origin, 0, error.what());
}

Function readFunctionSource(const Reading& reading)
{
    const Input& input = reading.input;
    if (!input.isTrusted) {
        if (input.outline.empty())
            throw UntrustedCode(input);
        Function shown = functionFromOutline(input.name, reading.outline = input.outline);
        shown.makeEvaluator = [input](Stream&) -> std::unique_ptr<FunctionEvaluator> { throw UntrustedCode(input); };
        return shown;
    }

    const auto source = std::make_shared<const SourceFile>(functionInterface, input.name, input.text());
    const auto& library = *static_cast<const FunctionLibrary*>(compileForHost(*source, "evoscopeFunction"));
    Json outline{{"variables", library.variables}, {"constraints", library.constraints}, {"solved", library.solved}};
    if (*library.descriptors || *library.objectives)
        outline.update({{"descriptors", library.descriptors}, {"objectives", library.objectives}});
    reading.outline = toText(outline);
    Function function = functionFromOutline(input.name, reading.outline);
    function.measure = [source, &library](const double* x, double* excesses, VarietyMeasures* wanted) {
        double value = NAN;
        VarietyMeasures unwanted{};
        guarded(*source, [&] { value = library.measure(x, excesses, wanted ? *wanted : unwanted); });
        return value;
    };
    function.makeEvaluator = [source, &library, constraints = int(function.constraints.size())](
                                 Stream& stream) -> std::unique_ptr<FunctionEvaluator> {
        if (stream.device().isGpu())
            return makeCubinFunction(compileForGpu(*source, stream.device().capability), stream);
        return std::make_unique<LibraryFunction>(source, library, constraints, stream);
    };
    requireNamedConstraints(*source, function);
    return function;
}

}
