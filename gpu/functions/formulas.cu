#include "gpu/core/launch.h"
#include "gpu/functions/built_in.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr double fullTurn = 6.283185307179586;

/// Fills `z`. Each lane sums four rows at once, which hides the wait for one sum behind the others.
EVO_DEVICE void rotateOffsets(const Warp& team, Span<double> rotation, const double* offsets, double* z, int size)
{
    constexpr int together = 4;
    for (int first = team.rank(); first < size; first += together * team.size()) {
        double sums[together] = {};
        for (int column = 0; column < size; ++column) {
            EVO_UNROLL
            for (int part = 0; part < together; ++part)
                sums[part] += rotation[i64(column) * size + first + part * team.size()] * offsets[column];
        }
        for (int part = 0; part < together && first + part * team.size() < size; ++part)
            z[first + part * team.size()] = sums[part];
    }
}

/// Beyond its usual bounds the formula would fall below 0, so there it rises from its value at the bound.
EVO_DEVICE double schwefelTerm(double z)
{
    const double within = clip(z, -500.0, 500.0);
    return greater(418.9828872724337 - within * sin(sqrt(fabs(within))), 0.0) + (z - within) * (z - within) / 100;
}

/// `offsets` is x - centre, and `room` holds as many numbers.
EVO_DEVICE double applyFormula(const Warp& team, const FormulaInstance<View>& instance, const double* offsets,
                               double* room)
{
    const int size = int(instance.centre.size);
    if (instance.rotation.size > 0) {
        rotateOffsets(team, instance.rotation, offsets, room, size);
        team.sync();
        offsets = room;
    }
    const auto z = [&](int index) { return offsets[index] + instance.optimum; };
    const auto square = [](double value) { return value * value; };
    const auto sumOf = [&](int count, auto term) {
        double sum = 0;
        for (const int index : team.share(count))
            sum += term(index);
        return team.sum(sum);
    };

    switch (instance.formula) {
    case Formula::Rosenbrock:
        return size == 1
                   ? square(z(0) - 1)
                   : sumOf(size - 1, [&](int i) { return 100 * square(z(i + 1) - square(z(i))) + square(z(i) - 1); });
    case Formula::Rastrigin:
        return sumOf(size, [&](int i) { return square(z(i)) + 10 * (1 - cos(fullTurn * z(i))); });
    case Formula::Ackley: {
        const double radius = sqrt(sumOf(size, [&](int i) { return square(z(i)); }) / size);
        const double ripple = sumOf(size, [&](int i) { return cos(fullTurn * z(i)); }) / size;
        return -20 * expm1(-0.2 * radius) - exp(1.0) * expm1(ripple - 1);
    }
    case Formula::Schwefel:
        return sumOf(size, [&](int i) { return schwefelTerm(z(i)); });
    default:
        return sumOf(size, [&](int i) { return instance.weights[i] * square(z(i)); });
    }
}

/// The descriptors are the means of the two halves of the variables.
EVO_DEVICE VarietyMeasures describeHalves(const Warp& team, Span<double> centre, const double* offsets)
{
    const auto size = int(centre.size);
    const int half = size / 2;
    double first = 0;
    double second = 0;
    for (const int index : team.share(size))
        (index < half ? first : second) += offsets[index] + centre[index];
    return {{float(team.sum(first) / half), float(team.sum(second) / (size - half))}};
}

EVO_DEVICE void evaluateFormula(const Warp& team, i64 point, const FormulaInstance<View>& instance,
                                const Points& points)
{
    const int size = int(instance.centre.size);
    double* const offsets = team.scratch().take<double>(2 * i64(size));
    for (const int index : team.share(size))
        offsets[index] = points.variable(point, index) - instance.centre[index];
    team.sync();
    const double value = applyFormula(team, instance, offsets, offsets + size);
    const VarietyMeasures measures =
        points.measures.size > 0 ? describeHalves(team, instance.centre, offsets) : VarietyMeasures();
    if (team.leads())
        points.report(point, {value, 0}, measures);
}

class FormulaEvaluator final : public FunctionEvaluator {
public:
    FormulaEvaluator(const FormulaInstance<Host>& instance, Stream& stream)
        : m_instance(upload(instance, stream)), m_stream(stream)
    {
    }

    bool evaluate(const Points& points, u32) override
    {
        forEachWarp<evaluateFormula>(m_stream, {points.values.size, Arena::bytesFor<double>(2 * points.bounds.size)},
                                     view(m_instance), points);
        return true;
    }

private:
    FormulaInstance<Device> m_instance;
    Stream& m_stream;
};

}

std::unique_ptr<FunctionEvaluator> makeFormulaEvaluator(const FormulaInstance<Host>& instance, Stream& stream)
{
    return std::make_unique<FormulaEvaluator>(instance, stream);
}

}

#ifndef __CUDACC__
double evoscope::formulaOnHost(const FormulaInstance<Host>& instance, const double* x, VarietyMeasures* measures)
{
    const std::size_t size = instance.centre.size();
    std::vector<double> offsets(2 * size);
    for (std::size_t index = 0; index < size; ++index)
        offsets[index] = x[index] - instance.centre[index];
    if (measures)
        *measures = describeHalves(Solo(), view(instance.centre), offsets.data());
    return applyFormula(Solo(), view(instance), offsets.data(), offsets.data() + size);
}
#endif
