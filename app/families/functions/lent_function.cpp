#include "app/families/functions/lent_function.h"

#include "app/families/functions/own_function.h"
#include "gpu/core/cpu/cpu_stream.h"

namespace evoscope {
namespace {

class LentEvaluator final : public FunctionEvaluator {
public:
    LentEvaluator(LentFunction call, const Function& function, CpuStream& stream)
        : m_function(std::move(call)), m_objectives(std::max(int(function.criteria.objectives.size()), 1)),
          m_descriptors(int(function.criteria.descriptors.size())), m_constraints(int(function.constraints.size())),
          m_stream(stream)
    {
    }

    bool evaluate(const Points& points, u32) override
    {
        if (m_stream.isGated())
            return true;
        std::vector<double> variables(points.coordinates.size);
        for (i64 cell = 0; cell < points.coordinates.size; ++cell)
            variables[cell] = points.variable(cell / points.bounds.size, int(cell % points.bounds.size));
        const int width = m_objectives + m_descriptors + m_constraints;
        std::vector<double> values(points.values.size * width);
        if (!m_function(points.values.size, view(variables), view(values)))
            return false;
        for (i64 point = 0; point < points.values.size; ++point) {
            const double* const row = &values[point * width];
            VarietyMeasures measures{};
            std::copy_n(row, m_objectives, measures.objectives);
            std::copy_n(row + m_objectives, m_descriptors, measures.descriptors);
            points.report(point, {row[0], violationOf(row + width - m_constraints, m_constraints)}, measures);
        }
        return true;
    }

private:
    LentFunction m_function;
    int m_objectives;
    int m_descriptors;
    int m_constraints;
    CpuStream& m_stream;
};

}

Function readLentFunction(const Reading& reading)
{
    Function function = readJson(reading.input.content, "the function's outline", [&](const StoredJson& json) {
        const std::string variables = json.at("variables");
        Function outlined{.variables = variables.empty() ? SearchSpace() : parseVariables("bounds", variables),
                          .constraints = split(json.value("constraints", ""), ','),
                          .isCostly = true,
                          .isUnbounded = json.value("unbounded", false)};
        adoptCriteria(outlined, reading.input.name, json);
        return outlined;
    });
    function.makeEvaluator = [lent = reading.input.lent, function](Stream& stream) {
        const auto* const given = std::any_cast<LentFunction>(&lent);
        if (!given)
            throw InputError("This run needs its Python function. To go on, call evoscope.resume(path, function).");
        if (stream.device().isGpu())
            throw InputError("A Python function runs on the CPU. Leave out the device, or use evoscope.Search.");
        return std::make_unique<LentEvaluator>(*given, function, dynamic_cast<CpuStream&>(stream));
    };
    return function;
}

}
