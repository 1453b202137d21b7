#include "gpu/functions/variety_formulas.h"

#include <numbers>

namespace evoscope {

Function makeVarietyFunction(VarietyFormula formula, Declarations& declare)
{
    using enum VarietyFormula::Kind;
    constexpr Dimension::Scale linear = Dimension::Scale::Linear;
    const bool isArm = formula.kind == Arm;
    if (formula.kind == Dtlz2)
        declare.integer("objectives", formula.objectives, 2, VarietyMeasures::most, "How many objectives it has.");

    Function function{.seeksVariety = true};
    if (formula.kind == WeldedBeam) {
        function.variables = {{"weld", 0.125, 5, linear},
                              {"length", 0.1, 10, linear},
                              {"height", 0.1, 10, linear},
                              {"width", 0.125, 5, linear}};
        function.constraints = {"shear", "bending", "weld within width", "buckling"};
        function.criteria.objectives = {{"f1", false, 40}, {"f2", false, 0.02}};
    } else {
        declare.integer("dimensions", formula.dimensions, std::max(formula.objectives, 2), Function::mostVariables,
                        "How many variables the function has.");
        for (int index = 1; index <= formula.dimensions; ++index)
            function.variables.push_back(
                {"x" + std::to_string(index), isArm ? -std::numbers::pi : 0, isArm ? std::numbers::pi : 1, linear});
        for (int index = 1; index <= formula.objectives; ++index)
            function.criteria.objectives.push_back({"f" + std::to_string(index), false, 1.1});
    }
    if (isArm)
        function.criteria = {.descriptors = {{"x", {-1, 1}}, {"y", {-1, 1}}}, .floor = 2};

    function.makeEvaluator = [formula](Stream& stream) {
        return EVO_FOR_DEVICE(stream.device(), makeVarietyEvaluator)(formula, stream);
    };
    function.measure = [formula](const double* x, double* excesses, VarietyMeasures* wanted) {
        VarietyMeasures unwanted{};
        return formula([&](int index) { return x[index]; }, excesses, wanted ? *wanted : unwanted);
    };
    return function;
}

}
