#include "gpu/search/evolution_strategy.h"

#include "gpu/core/launch.h"
#include "gpu/core/random.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

/// From 0.5 for the fittest to -0.5. Equal scores share a rank, so a plateau gives no direction.
EVO_DEVICE void shapeRank(int rank, const RankedFitness& results, Span<float> utilities)
{
    const int count = int(utilities.size);
    const auto level = [&](int other) {
        const double fitness = results.fitness[results.ranking[other]];
        return fabs(fitness) < INFINITY ? fitness : -INFINITY;
    };
    const double own = level(rank);
    const int first =
        rank > 0 && level(rank - 1) == own ? firstWhere(count, [&](int other) { return level(other) <= own; }) : rank;
    const int end = rank + 1 < count && level(rank + 1) == own
                        ? firstWhere(count, [&](int other) { return level(other) < own; })
                        : rank + 1;
    utilities[results.ranking[rank]] = 0.5f - 0.5f * float(first + end - 1) / float(count - 1);
}

/// The samples' noise is computed again here.
EVO_DEVICE void estimateGradient(const Block& team, int index, Span<float> utilities, u64 noiseKey,
                                 Span<float> gradient)
{
    float sum = 0;
    for (const int pair : team.share(int(utilities.size / 2)))
        sum += (utilities[2 * pair] - utilities[2 * pair + 1]) * noiseAt(noiseKey, pair, index);
    sum = team.sum(sum);
    if (team.leads())
        gradient[index] = sum / float(utilities.size);
}

/// The centre and Adam's moments, in one generation.
struct SearchState {
    Span<float> centre;
    AdamMoments<View> moments;
};

EVO_DEVICE void ascend(int index, const SearchState& from, const SearchState& to, Span<float> gradient,
                       StrategyOptions options, i64 age)
{
    constexpr float firstMemory = 0.9f;
    constexpr float secondMemory = 0.999f;
    const float slope = gradient[index];
    const float first = to.moments.first[index] =
        (age > 1 ? firstMemory * from.moments.first[index] : 0) + (1 - firstMemory) * slope;
    const float second = to.moments.second[index] =
        (age > 1 ? secondMemory * from.moments.second[index] : 0) + (1 - secondMemory) * slope * slope;
    const float step =
        first / (1 - powf(firstMemory, float(age))) / (sqrtf(second / (1 - powf(secondMemory, float(age)))) + 1e-8f);
    to.centre[index] = from.centre[index] + options.learningRate * (step - options.weightDecay * from.centre[index]);
}

}

EvolutionStrategy::EvolutionStrategy(Stream& stream, int population, int dimensions, u64 seed)
    : m_stream(stream), m_seed(seed), m_utilities(stream, population), m_gradient(stream, dimensions)
{
    for (AdamMoments<Device>& moments : m_moments)
        moments = {{stream, dimensions}, {stream, dimensions}};
}

MirroredSamples EvolutionStrategy::ask(i64 generation, Span<float> centre, const StrategyOptions& options) const
{
    return {centre, options.sigma, noiseKey(generation)};
}

void EvolutionStrategy::tell(i64 generation, i64 age, RankedFitness results, Span<float> centre, Span<float> next,
                             const StrategyOptions& options)
{
    forEach<shapeRank>(m_stream, m_utilities.size(), results, view(m_utilities));
    forEachBlock<estimateGradient>(m_stream, {m_gradient.size()}, view(m_utilities), noiseKey(generation),
                                   view(m_gradient));
    forEach<ascend>(m_stream, m_gradient.size(), SearchState{centre, view(m_moments[generation % 2])},
                    SearchState{next, view(m_moments[(generation + 1) % 2])}, view(m_gradient), options, age);
}

void EvolutionStrategy::save(Archive& archive, i64 generation, bool isNew) const
{
    const std::vector<float> zeros(m_gradient.size());
    store(archive, "adam", isNew ? AdamMoments<Host>{zeros, zeros} : download(m_moments[generation % 2], m_stream));
}

void EvolutionStrategy::load(const Archive& archive)
{
    for (AdamMoments<Device>& moments : m_moments)
        moments = uploadLike(moments, archive, "adam", m_stream);
}

u64 EvolutionStrategy::noiseKey(i64 generation) const
{
    return drawOnHost(m_seed, generation, 0, Purpose::Noise);
}

}
