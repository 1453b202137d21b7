#include "gpu/search/vector_search.h"

#include "gpu/core/common_options.h"
#include "gpu/core/gather.h"
#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"
#include "gpu/core/random.h"
#include "gpu/search/evolution_strategy.h"
#include "gpu/search/matrix_adaptation.h"

#include <cmath>

namespace evoscope::inline EVO_BACKEND {
namespace {

struct VectorSearchOptions {
    bool isCmaes;
    CommonOptions common;
    StrategyOptions strategy;

    VectorSearchOptions(bool isCmaes, int dimensions)
        : isCmaes(isCmaes), common{.population = isCmaes ? 4 + int(3 * std::log(dimensions)) : 256},
          strategy{isCmaes ? 0.5f : 0.1f, 0.03f}
    {
    }

    void declare(Declarations& declare)
    {
        common.declare(declare);
        declare.real("sigma", strategy.sigma, 1e-9, 1e9, "The standard deviation of the first samples.");
        if (isCmaes)
            return;
        declare.real("learning_rate", strategy.learningRate, 0, 1e9,
                     "About the furthest that a variable moves at once.");
        declare.real("weight_decay", strategy.weightDecay, 0, 1, "Pulls the variables towards zero.");
        requireEvenPopulation(common.population);
    }
};

EVO_DEVICE void enterLoss(int sample, Span<float> losses, const RankedFitness& results, Span<u32> keys)
{
    results.fitness[sample] = -losses[sample];
    results.ranking[sample] = sample;
    keys[sample] = descendingKey(-losses[sample]);
}

/// One number of noise serves both samples of a pair.
EVO_DEVICE void writePair(i64 cell, const MirroredSamples& mirrored, Span<float> samples)
{
    const i64 width = mirrored.centre.size;
    const auto first = int(cell / width * 2);
    const auto axis = int(cell % width);
    const float offset = mirrored.offset(first, axis);
    samples[first * width + axis] = mirrored.centre[axis] + offset;
    samples[(first + 1) * width + axis] = mirrored.centre[axis] - offset;
}

class RankingSearch : public VectorSearch {
public:
    RankingSearch(const VectorSearchOptions& options, const std::vector<float>& start, Stream& stream)
        : options(options), stream(stream), centre(upload(start, stream)), m_fitness(stream, options.common.population),
          m_ranking(stream, m_fitness.size()), m_keys(stream, m_fitness.size())
    {
    }

    int population() const final { return options.common.population; }

protected:
    RankedFitness rank(Span<float> losses)
    {
        const RankedFitness results{view(m_fitness), view(m_ranking)};
        forEach<enterLoss>(stream, losses.size, losses, results, view(m_keys));
        sortByKeyAsync(stream, view(m_keys), results.ranking);
        return results;
    }

    VectorSearchOptions options;
    Stream& stream;
    DeviceArray<float> centre;
    i64 generation = 1;

private:
    DeviceArray<float> m_fitness;
    DeviceArray<int> m_ranking;
    DeviceArray<u32> m_keys;
};

class StrategySearch final : public RankingSearch {
public:
    using RankingSearch::RankingSearch;

    void ask(Span<float> samples) override
    {
        forEach<writePair>(stream, samples.size / 2, m_strategy.ask(generation, mean(), options.strategy), samples);
    }

    void tell(Span<float> losses) override
    {
        m_strategy.tell(generation, generation, rank(losses), mean(), mean(), options.strategy);
        ++generation;
    }

    Span<float> mean() const override { return view(centre); }

private:
    EvolutionStrategy m_strategy{stream, options.common.population, int(centre.size()), u64(options.common.seed)};
};

class AdaptingSearch final : public RankingSearch {
public:
    using RankingSearch::RankingSearch;

    void ask(Span<float> samples) override
    {
        m_adaptation.ask(noiseKey(), start());
        forEach<copyCell<float>>(stream, samples.size, m_adaptation.samples(), samples);
    }

    void tell(Span<float> losses) override
    {
        m_adaptation.tell(noiseKey(), start(), rank(losses).ranking);
        ++generation;
    }

    Span<float> mean() const override { return generation == 1 ? view(centre) : m_adaptation.mean(); }

private:
    u64 noiseKey() const { return drawOnHost(options.common.seed, generation, 0, Purpose::Noise); }
    MatrixAdaptation::Start start() const { return {generation == 1 ? mean() : Span<float>(), options.strategy.sigma}; }

    MatrixAdaptation m_adaptation{stream, options.common.population, int(centre.size()),
                                  centre.size() <= MatrixAdaptation::mostDimensionsInFull
                                      ? MatrixAdaptation::Shape::Full
                                      : MatrixAdaptation::Shape::Diagonal};
};

}

std::unique_ptr<VectorSearch> vectorSearchOf(bool isCmaes, const std::vector<float>& start, const Settings& settings,
                                             Stream& stream)
{
    const VectorSearchOptions defaults(isCmaes, int(start.size()));
    const VectorSearchOptions options = optionsFrom(resolve(parametersOf(defaults), settings), defaults);
    if (isCmaes)
        return std::make_unique<AdaptingSearch>(options, start, stream);
    return std::make_unique<StrategySearch>(options, start, stream);
}

}
