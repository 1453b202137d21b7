#pragma once

// The usual functions on which Bayesian optimisers are compared, over the unit cube.

#include "gpu/core/random.h"
#include "gpu/tuning/propose.h"

#include <algorithm>
#include <numbers>

namespace evoscope {

struct TestFunction {
    const char* name;
    int dimensions;
    double minimum;
    double (*valueAt)(const UnitPoint&);

    SearchSpace space() const { return SearchSpace(dimensions, {"x", 0, 1, Dimension::Scale::Linear}); }

    /// How far the best of some trials, proposed four at a time, is above the minimum.
    double regretAfter(int trials, u64 seed, Stream& stream) const
    {
        std::vector<Observation> done;
        while (std::ssize(done) < trials) {
            for (const UnitPoint& point : propose(space(), done, {}, 4, seed, stream))
                done.push_back({point, valueAt(point)});
        }
        return std::ranges::min(done, {}, &Observation::value).value - minimum;
    }
};

inline double braninAt(const UnitPoint& point)
{
    using std::numbers::pi;
    const double x = 15 * point[0] - 5;
    const double valley = 15 * point[1] - 5.1 / (4 * pi * pi) * x * x + 5 / pi * x - 6;
    return valley * valley + 10 * (1 - 1 / (8 * pi)) * std::cos(x) + 10;
}

inline double hartmannAt(const UnitPoint& point)
{
    constexpr double depths[4] = {1, 1.2, 3, 3.2};
    constexpr double steepness[4][6] = {
        {10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}};
    constexpr double centres[4][6] = {{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
                                      {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
                                      {0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
                                      {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}};
    double value = 0;
    for (int well = 0; well < 4; ++well) {
        double distance = 0;
        for (int axis = 0; axis < 6; ++axis)
            distance += steepness[well][axis] * std::pow(point[axis] - centres[well][axis], 2);
        value -= depths[well] * std::exp(-distance);
    }
    return value;
}

inline constexpr TestFunction branin{"branin", 2, 0.397887, braninAt};
inline constexpr TestFunction hartmann6{"hartmann6", 6, -3.32237, hartmannAt};

inline std::vector<double> uniformNumbers(int count, u64 seed)
{
    Random random(seed, 0, 0, Purpose::Check);
    std::vector<double> numbers(count);
    std::ranges::generate(numbers, [&] { return random.uniform(); });
    return numbers;
}

inline std::vector<Observation> randomObservations(const TestFunction& function, int count)
{
    std::vector<Observation> observations;
    for (int index = 0; index < count; ++index) {
        const UnitPoint point = uniformNumbers(function.dimensions, scramble(index + 1));
        observations.push_back({point, function.valueAt(point)});
    }
    return observations;
}

inline std::vector<UnitPoint> uniformPoints(int count, int dimensions)
{
    std::vector<UnitPoint> points(count);
    for (int index = 0; index < count; ++index)
        points[index] = uniformNumbers(dimensions, 1000 + index);
    return points;
}

}
