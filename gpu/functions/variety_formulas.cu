#include "gpu/functions/variety_formulas.h"

#include "gpu/core/launch.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

EVO_DEVICE void evaluateVariety(i64 point, VarietyFormula formula, const Points& points)
{
    double excesses[VarietyFormula::constraintsOfBeam] = {};
    VarietyMeasures measures{};
    const double value = formula([&](int index) { return points.variable(point, index); }, excesses, measures);
    points.report(point, {value, violationOf(excesses, VarietyFormula::constraintsOfBeam)}, measures);
}

class VarietyEvaluator final : public FunctionEvaluator {
public:
    VarietyEvaluator(VarietyFormula formula, Stream& stream) : m_formula(formula), m_stream(stream) {}

    bool evaluate(const Points& points, u32) override
    {
        forEach<evaluateVariety>(m_stream, points.values.size, m_formula, points);
        return true;
    }

private:
    VarietyFormula m_formula;
    Stream& m_stream;
};

}

std::unique_ptr<FunctionEvaluator> makeVarietyEvaluator(VarietyFormula formula, Stream& stream)
{
    return std::make_unique<VarietyEvaluator>(formula, stream);
}

}
