#pragma once

#include "gpu/core/criteria.h"
#include "gpu/core/stream.h"
#include "gpu/functions/points.h"
#include "gpu/tuning/search_space.h"

#include <functional>
#include <memory>
#include <optional>

namespace evoscope {

/// Where the algorithms for functions get their values. It works on its stream, and all memory is that stream's.
class FunctionEvaluator {
public:
    virtual ~FunctionEvaluator() = default;

    /// Returns false if it needs more time. It is then called again with the same points and the same `attempt`.
    virtual bool evaluate(const Points& points, u32 attempt) = 0;
    virtual double shareDone() const { return 0; }
};

/// A function of some numbers, to be minimised or maximised.
struct Function {
    static constexpr int mostVariables = 1000;
    static constexpr int mostConstraints = 1000;

    SearchSpace variables;
    std::vector<std::string> constraints;
    Criteria criteria; ///< If it has objectives, its value is the first of them.
    bool maximize = false;
    std::optional<double> mark; ///< A feasible value as good as this solves it.
    bool isCostly = false;      ///< It is evaluated only where the search asks, and never for a view.
    bool seeksVariety = false;  ///< Its descriptors are the point of it, so MAP-Elites is its default.
    bool isUnbounded = false;   ///< For a recorded run: its points may lie outside the variables' ranges.

    std::vector<double> warmStart; ///< Where in the unit cube the first search begins. Empty for anywhere.

    std::function<std::unique_ptr<FunctionEvaluator>(Stream&)> makeEvaluator;

    /// On the host, from the variables in their own units. It also fills in each constraint's excess, and any measures
    /// that are not null. It is empty while the function's code may not run.
    std::function<double(const double* x, double* excesses, VarietyMeasures*)> measure;

    int dimensions() const { return int(variables.size()); }

    std::vector<VariableBounds> bounds() const
    {
        std::vector<VariableBounds> all;
        all.reserve(variables.size());
        for (const Dimension& range : variables)
            all.push_back({range.low, range.high, range.scale == Dimension::Scale::Logarithmic,
                           range.scale == Dimension::Scale::Integer, isUnbounded});
        return all;
    }

    /// From coordinates in the unit cube.
    std::vector<double> valuesAt(std::vector<double> coordinates) const
    {
        const std::vector<VariableBounds> all = bounds();
        for (std::size_t index = 0; index < coordinates.size(); ++index)
            coordinates[index] = all[index].valueAt(coordinates[index]);
        return coordinates;
    }
};

/// For a GPU, from what NVRTC made of gpu/functions/own_function.h.
std::unique_ptr<FunctionEvaluator> makeCubinFunction(const std::string& image, Stream& stream);

}
