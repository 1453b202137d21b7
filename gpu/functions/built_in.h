#pragma once

#include "gpu/core/backends.h"
#include "gpu/core/deep_copy.h"
#include "gpu/functions/function.h"

#include <array>

namespace evoscope {

enum class Formula { Sphere, Ellipsoid, Rosenbrock, Rastrigin, Ackley, Schwefel };

struct BuiltInFunction {
    const char* name;
    const char* summary;
    Formula formula;
    double reach;   ///< Each variable lies within this much of 0.
    double optimum; ///< Each variable's value at the formula's own minimum.
};

inline constexpr std::array builtInFunctions = std::to_array<BuiltInFunction>({
    {"sphere", "A function: the sum of squares", Formula::Sphere, 5, 0},
    {"ellipsoid", "A function that curves a million times more along one axis than along another", Formula::Ellipsoid,
     5, 0},
    {"rosenbrock", "A function with a long, bent valley", Formula::Rosenbrock, 5, 1},
    {"rastrigin", "A function: a bowl that is covered with local minima", Formula::Rastrigin, 5.12, 0},
    {"ackley", "A function: a narrow funnel in a rippled plain", Formula::Ackley, 32.768, 0},
    {"schwefel", "A function whose minimum lies far from its next best", Formula::Schwefel, 500, 420.9687463599820},
});

/// Instance 0 is the formula as it is. Any other is shifted and rotated about its minimum, which stays 0.
Function makeBuiltInFunction(const BuiltInFunction& kind, int dimensions, i64 instance);

/// The formula is applied to z = rotation * (x - centre) + optimum.
template <class Memory>
struct FormulaInstance {
    /// How many zeros follow the rotation, so that a team may read past its end.
    static constexpr int padding = 128;

    Formula formula;
    double optimum;
    Array<Memory, double> centre;
    Array<Memory, double> rotation; ///< By column; empty for none.
    Array<Memory, double> weights;  ///< Of the squares.

    static void fields(auto visit, auto&... self)
    {
        visit("formula", self.formula...);
        visit("optimum", self.optimum...);
        visit("centre", self.centre...);
        visit("rotation", self.rotation...);
        visit("weights", self.weights...);
    }
};

EVO_ON_EACH_BACKEND(std::unique_ptr<FunctionEvaluator> makeFormulaEvaluator(const FormulaInstance<Host>& instance,
                                                                            Stream& stream))

double formulaOnHost(const FormulaInstance<Host>& instance, const double* x, VarietyMeasures* measures);

}
