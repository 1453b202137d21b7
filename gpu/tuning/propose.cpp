#include "gpu/tuning/propose.h"

#include "gpu/tuning/batch_search.h"
#include "gpu/tuning/gaussian_process.h"
#include "gpu/tuning/improvement.h"
#include "gpu/tuning/space_filling.h"

#include <algorithm>
#include <set>

namespace evoscope {
namespace {

/// Hands out each point of a space once, while any are left.
class UntriedPoints {
public:
    explicit UntriedPoints(const SearchSpace& space) : m_space(space) {}

    /// Returns whether it was untried.
    bool take(const UnitPoint& point)
    {
        std::vector<i64> key;
        for (const double unit : snapped(m_space, point))
            key.push_back(std::llround(unit * 0x1p30)); // Forgives the rounding of a trip through real values.
        return m_tried.insert(key).second;
    }

    /// `wanted`, or else the first untried substitute, or else the next untried point that counting finds.
    UnitPoint takeLike(const UnitPoint& wanted, const std::vector<UnitPoint>& substitutes = {})
    {
        if (take(wanted))
            return wanted;
        for (const UnitPoint& substitute : substitutes) {
            if (take(substitute))
                return substitute;
        }
        UnitPoint point = wanted;
        for (std::size_t step = 0; step < m_tried.size(); ++step) {
            countOn(point);
            if (take(point))
                return point;
        }
        return wanted;
    }

private:
    /// Integers turn like an odometer. A real coordinate turns by the golden ratio, and so never comes round.
    void countOn(UnitPoint& point) const
    {
        for (std::size_t axis = 0; axis < m_space.size(); ++axis) {
            const Dimension& dimension = m_space[axis];
            if (dimension.scale != Dimension::Scale::Integer) {
                point[axis] = std::fmod(point[axis] + 0.6180339887498949, 1);
                return;
            }
            const double next = dimension.valueAt(point[axis]) + 1;
            point[axis] = dimension.unitOf(next <= dimension.high ? next : dimension.low);
            if (next <= dimension.high)
                return;
        }
    }

    const SearchSpace& m_space;
    std::set<std::vector<i64>> m_tried;
};

}

int startingTrials(int dimensions)
{
    return std::max(8, 2 * dimensions);
}

std::vector<UnitPoint> propose(const SearchSpace& space, const std::vector<Observation>& done,
                               const std::vector<UnitPoint>& pending, int count, u64 seed, Stream& stream)
{
    UntriedPoints untried(space);
    for (const Observation& observation : done)
        untried.take(observation.point);
    for (const UnitPoint& point : pending)
        untried.take(point);

    std::vector<UnitPoint> underWay = pending;
    const auto missing = [&] { return count - int(underWay.size() - pending.size()); };
    const auto nextTrial = [&] { return i64(done.size() + underWay.size()); };
    const int dimensions = int(space.size());
    const i64 successes = std::ranges::count_if(done, [](const auto& trial) { return std::isfinite(trial.value); });
    const bool canFit = dimensions > 0 && successes >= startingTrials(dimensions) / 2;
    while (missing() > 0 && (!canFit || nextTrial() < startingTrials(dimensions)))
        underWay.push_back(untried.takeLike(snapped(space, spaceFillingPoint(dimensions, nextTrial(), seed))));

    if (missing() > 0) {
        const GaussianProcess process(done);
        BatchSearch search(space, process.posterior(), scramble(scramble(seed) + nextTrial()), stream);
        while (missing() > 0) {
            // An ascent on many points at once is poor, so they come in groups, each beside the latest under way.
            const int group = std::min(missing(), 8);
            const i64 heeded = std::min<i64>(std::ssize(underWay), ImprovementOptions::mostPoints - group);
            for (const UnitPoint& point : search.bestBatch({underWay.end() - heeded, underWay.end()}, group))
                underWay.push_back(untried.takeLike(point, search.prospects()));
        }
    }
    return {underWay.begin() + std::ssize(pending), underWay.end()};
}

}
