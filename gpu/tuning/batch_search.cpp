#include "gpu/tuning/batch_search.h"

#include "gpu/core/random.h"
#include "gpu/tuning/improvement.h"

#include <algorithm>
#include <numeric>

namespace evoscope {
namespace {

/// Coordinates, point after point.
using Coordinates = std::vector<double>;

constexpr int prospectCount = 1024;
constexpr int searchRounds = 3;
constexpr int ascentSteps = 40;

std::vector<UnitPoint> pointsOf(const Coordinates& coordinates, int dimensions)
{
    std::vector<UnitPoint> points;
    for (auto first = coordinates.begin(); first != coordinates.end(); first += dimensions)
        points.emplace_back(first, first + dimensions);
    return points;
}

void snapAll(const SearchSpace& space, Coordinates& coordinates)
{
    auto next = coordinates.begin();
    for (const UnitPoint& point : pointsOf(coordinates, int(space.size())))
        next = std::ranges::copy(snapped(space, point), next).out;
}

/// The indices of the values, from the highest to the lowest.
std::vector<int> highestFirst(const std::vector<double>& values)
{
    std::vector<int> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return values[index]; });
    return order;
}

/// An index below `count`, more often a low one.
int earlyIndex(Random& random, int count)
{
    return int(count * std::pow(double(random.uniform()), 4));
}

/// Adam, whose steps do not depend on the size of the gradient, with strides that shrink from a part of each length
/// scale. It forgets quickly, because a gradient changes by orders of magnitude on the way.
void climb(ImprovementEstimator& estimator, const Posterior<Host>& model, Coordinates& batches)
{
    constexpr double momentum = 0.5;
    constexpr double memory = 0.8;
    std::vector<double> means(batches.size());
    std::vector<double> squares(batches.size());
    for (int step = 1; step <= ascentSteps; ++step) {
        const std::vector<double> gradients = estimator.estimate(batches).gradients;
        const double unbiased = std::sqrt(1 - std::pow(memory, step)) / (1 - std::pow(momentum, step));
        const double stride = 0.15 * std::pow(0.01, std::pow(double(step) / ascentSteps, 1.5)) * unbiased;
        for (std::size_t i = 0; i < batches.size(); ++i) {
            means[i] = std::lerp(gradients[i], means[i], momentum);
            squares[i] = std::lerp(gradients[i] * gradients[i], squares[i], memory);
            const double relevance = std::max(model.relevances[i % model.dimensions], 4.0);
            if (squares[i] > 0)
                batches[i] = clip(batches[i] + stride * means[i] / std::sqrt(squares[i] * relevance), 0.0, 1.0);
        }
    }
}

/// Fewer when each costs many multiplications.
int startsFor(const Posterior<Host>& model, const ImprovementOptions& options, const DeviceInfo& device)
{
    const i64 points = options.candidates + std::ssize(options.pending);
    const i64 cost = points * (model.observations * (model.observations + points) + options.samples * points / 2);
    return int(device.isGpu() ? clip<i64>(200'000'000 / cost, 16, 128) : clip<i64>(4'000'000 / cost, 2, 24));
}

}

BatchSearch::BatchSearch(const SearchSpace& space, const Posterior<Host>& model, u64 seed, Stream& stream)
    : m_space(space), m_model(model), m_seed(seed), m_stream(stream)
{
    const auto estimator = estimatorOf(model, {.samples = 512, .seed = seed, .guidesLosers = true}, stream);
    const std::vector<int> leaders = highestFirst(estimator->estimate(model.points).values);
    Random random(seed, 0, 0, Purpose::Prospecting);
    Coordinates coordinates;
    for (int prospect = 0; prospect < prospectCount; ++prospect) {
        const double* const leader = observedPoint(view(model), leaders[earlyIndex(random, model.observations)]);
        const double radius = 0.3 * std::pow(0.03, random.uniform());
        for (int axis = 0; axis < model.dimensions; ++axis)
            coordinates.push_back(prospect % 4 > 0 ? random.uniform()
                                                   : clip(leader[axis] + radius * random.normal(), 0.0, 1.0));
    }
    snapAll(space, coordinates);
    const std::vector<UnitPoint> points = pointsOf(coordinates, model.dimensions);
    for (const int index : highestFirst(estimator->estimate(coordinates).values))
        m_prospects.push_back(points[index]);
}

std::vector<UnitPoint> BatchSearch::bestBatch(const std::vector<UnitPoint>& pending, int count)
{
    Random random(m_seed, 0, ++m_searches, Purpose::Prospecting);
    const ImprovementOptions options{count, pending, m_stream.device().isGpu() ? 4096 : 1024, random.wideBits(), true};
    const auto estimator = estimatorOf(m_model, options, m_stream);
    const int starts = startsFor(m_model, options, m_stream.device());
    const int width = count * m_model.dimensions;

    // The first round starts from prospects. Later ones swap a prospect for one point of the best batch so far.
    Coordinates best;
    double highest = 0;
    for (int round = 0; round < searchRounds; ++round) {
        Coordinates batches;
        for (int start = 0; start < starts; ++start) {
            for (int place = 0; place < count; ++place) {
                const double* const point = best.empty() || place == (start + round * starts) % count
                                                ? m_prospects[earlyIndex(random, prospectCount)].data()
                                                : &best[place * m_model.dimensions];
                batches.insert(batches.end(), point, point + m_model.dimensions);
            }
        }
        climb(*estimator, m_model, batches);
        snapAll(m_space, batches);
        const std::vector<double> values = estimator->estimate(batches).values;
        const int winner = highestFirst(values).front();
        if (best.empty() || values[winner] > highest) {
            highest = values[winner];
            best.assign(batches.begin() + winner * width, batches.begin() + (winner + 1) * width);
        }
    }
    return pointsOf(best, m_model.dimensions);
}

}
