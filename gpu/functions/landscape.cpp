#include "gpu/functions/landscape.h"

#include "gpu/core/stopwatch.h"

#include <algorithm>

namespace evoscope {
namespace {

/// As fine as takes about a twentieth of a second.
int columnsFor(const Function& function, const std::vector<double>& x)
{
    constexpr int samples = 4;
    std::vector<double> excesses(function.constraints.size());
    const Stopwatch stopwatch;
    for (int sample = 0; sample < samples; ++sample)
        function.measure(x.data(), excesses.data(), nullptr);
    int columns = 192;
    while (columns > 24 && stopwatch.seconds() / samples * columns * columns > 0.1)
        columns /= 2;
    return columns;
}

}

Archive landscapeQuestion(const LandscapeSlice& slice)
{
    Archive question;
    store(question, "slice", slice);
    return question;
}

Archive answerWithLandscape(const Function& function, const Archive& question)
try {
    Landscape landscape{loaded<LandscapeSlice>(question, "slice")};
    const LandscapeSlice& slice = landscape.slice;
    requireSound(int(slice.through.size()) == function.dimensions() && std::min(slice.across, slice.up) >= 0 &&
                     std::max(slice.across, slice.up) < function.dimensions(),
                 "the slice of a landscape");

    const std::vector<VariableBounds> bounds = function.bounds();
    std::vector<double> x = function.valuesAt(slice.through);
    std::vector<double> excesses(function.constraints.size());
    const bool isLine = slice.across == slice.up;
    landscape.columns = columnsFor(function, x) * (isLine ? 4 : 1);
    const int rows = isLine ? 1 : landscape.columns * 3 / 4;
    for (int row = 0; row < rows; ++row) {
        x[slice.up] = bounds[slice.up].valueAt(std::lerp(slice.top, slice.bottom, (row + 0.5) / rows));
        for (int column = 0; column < landscape.columns; ++column) {
            x[slice.across] =
                bounds[slice.across].valueAt(std::lerp(slice.left, slice.right, (column + 0.5) / landscape.columns));
            std::ranges::fill(excesses, 0);
            const double value = function.measure(x.data(), excesses.data(), nullptr);
            landscape.cells.push_back({value, violationOf(excesses.data(), int(excesses.size()))});
        }
    }
    Archive answer;
    store(answer, "landscape", landscape);
    return answer;
} catch (const TaskFailure&) {
    return {};
}

Landscape landscapeFrom(const Archive& answer)
{
    auto landscape = loadedOrDefault<Landscape>(answer, "landscape");
    requireSound(landscape.cells.empty() || (landscape.columns > 0 && landscape.cells.size() % landscape.columns == 0),
                 "a landscape");
    return landscape;
}

Spread spreadOf(const std::vector<double>& members, int dimensions, int coordinate)
{
    std::vector<double> values;
    for (std::size_t cell = coordinate; cell < members.size(); cell += dimensions) {
        if (std::isfinite(members[cell]))
            values.push_back(members[cell]);
    }
    if (values.empty())
        return {};
    std::ranges::sort(values);
    const auto at = [&](std::size_t percent) { return values[((values.size() - 1) * percent + 50) / 100]; };
    return {at(5), at(50), at(95)};
}

}
