#include "gpu/functions/built_in.h"

#include "gpu/core/random.h"

#include <numeric>

namespace evoscope {
namespace {

/// In (-1, 1). Stored runs depend on an instance's numbers, so they come from no library that might change.
double instanceNumber(i64 instance, int row, int column)
{
    return (double(drawOnHost(instance, row, column, Purpose::Cities) >> 12) + 0.5) * 0x1p-51 - 1;
}

/// By Gram and Schmidt's method, from columns of nearly normal numbers.
std::vector<double> randomRotation(int size, i64 instance)
{
    std::vector<double> matrix(std::size_t(size) * size + FormulaInstance<Host>::padding);
    for (int index = 0; index < size; ++index) {
        const Span<double> column = view(matrix).row(index, size);
        const auto dot = [&](Span<double> other) {
            return std::inner_product(column.begin(), column.end(), other.begin(), 0.0);
        };
        for (int draw = 0; draw < 3 * size; ++draw)
            column[draw / 3] += instanceNumber(instance, 1 + index, draw);
        for (int earlier = 0; earlier < index; ++earlier) {
            const Span<double> other = view(matrix).row(earlier, size);
            const double overlap = dot(other);
            for (int row = 0; row < size; ++row)
                column[row] -= overlap * other[row];
        }
        const double length = std::sqrt(dot(column));
        for (double& value : column)
            value /= length;
    }
    return matrix;
}

}

Function makeBuiltInFunction(const BuiltInFunction& kind, int dimensions, i64 instance)
{
    const auto formula = std::make_shared<FormulaInstance<Host>>(FormulaInstance<Host>{kind.formula, kind.optimum});
    Function function{.mark = 1e-8};
    for (int index = 0; index < dimensions; ++index) {
        function.variables.push_back(
            {"x" + std::to_string(index + 1), -kind.reach, kind.reach, Dimension::Scale::Linear});
        formula->centre.push_back(instance > 0 ? 0.8 * kind.reach * instanceNumber(instance, 0, index) : kind.optimum);
        formula->weights.push_back(
            kind.formula == Formula::Ellipsoid && index > 0 ? std::pow(1e6, index / (dimensions - 1.0)) : 1);
    }
    if (instance > 0)
        formula->rotation = randomRotation(dimensions, instance);
    function.makeEvaluator = [formula](Stream& stream) {
        return EVO_FOR_DEVICE(stream.device(), makeFormulaEvaluator)(*formula, stream);
    };
    if (dimensions > 1)
        function.criteria.descriptors = {{"first_half", {-kind.reach, kind.reach}},
                                         {"second_half", {-kind.reach, kind.reach}}};
    function.measure = [formula](const double* x, double*, VarietyMeasures* measures) {
        return formulaOnHost(*formula, x, measures);
    };
    return function;
}

}
