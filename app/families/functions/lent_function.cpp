#include "app/families/functions/lent_function.h"

#include "app/families/functions/own_function.h"
#include "gpu/core/cpu/cpu_stream.h"

namespace evoscope {
namespace {

class LentEvaluator final : public FunctionEvaluator {
public:
    LentEvaluator(LentFunction function, CpuStream& stream) : m_function(std::move(function)), m_stream(stream) {}

    bool evaluate(const Points& points, u32) override
    {
        if (m_stream.isGated())
            return true;
        std::vector<double> variables(points.coordinates.size);
        for (i64 cell = 0; cell < points.coordinates.size; ++cell)
            variables[cell] = points.variable(cell / points.bounds.size, int(cell % points.bounds.size));
        std::vector<double> values(points.values.size);
        if (!m_function(view(variables), view(values)))
            return false;
        for (i64 point = 0; const double value : values)
            points.values[point++] = {value, 0};
        return true;
    }

private:
    LentFunction m_function;
    CpuStream& m_stream;
};

}

Function readLentFunction(const Reading& reading)
{
    Function function = readJson(reading.input.content, "the function's outline", [](const StoredJson& json) {
        const std::string variables = json.at("variables");
        return Function{.variables = variables.empty() ? SearchSpace() : parseVariables("bounds", variables),
                        .isCostly = true,
                        .isUnbounded = json.value("unbounded", false)};
    });
    function.makeEvaluator = [lent = reading.input.lent](Stream& stream) {
        const auto* const given = std::any_cast<LentFunction>(&lent);
        if (!given)
            throw InputError("This run needs its Python function. To go on, call evoscope.resume(path, function).");
        if (stream.device().isGpu())
            throw InputError("A Python function runs on the CPU. Leave out the device, or use evoscope.Search.");
        return std::make_unique<LentEvaluator>(*given, dynamic_cast<CpuStream&>(stream));
    };
    return function;
}

}
