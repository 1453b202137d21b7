#include "gpu/core/algorithm.h"
#include "gpu/core/launch.h"
#include "gpu/core/random.h"
#include "gpu/functions/function_evolution.h"
#include "gpu/search/evolution_strategy.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct FunctionEsOptions {
    CommonOptions common;
    StallRules stall{.patience = 200};
    StrategyOptions strategy{.sigma = 0.1f, .learningRate = 0.05f};
    float decay = 0.98f;

    explicit FunctionEsOptions(const Function& function) : common{.population = function.isCostly ? 20 : 200} {}

    void declare(Declarations& declare)
    {
        common.declare(declare);
        stall.declare(declare);
        declare.group("Search", Change::Live);
        declare.real("sigma", strategy.sigma, 1e-7, 1,
                     "The noise with which a search begins, as a share of the variables' ranges.");
        declare.real("learning_rate", strategy.learningRate, 0, 1,
                     "About the furthest that a variable moves at first, as such a share.");
        declare.real("decay", decay, 0.5, 1, "Each generation multiplies the noise and the learning rate by this.");
        requireEvenPopulation(common.population);
    }

    StrategyOptions strategyAt(i64 age) const
    {
        const auto shrunk = float(std::pow(double(decay), double(age)));
        return {strategy.sigma * shrunk, strategy.learningRate * shrunk};
    }
};

EVO_DEVICE void drawCentre(int index, Span<float> centre, u64 seed, i64 generation)
{
    centre[index] = 0.1f + 0.8f * Random(seed, generation, index, Purpose::Birth).uniform();
}

EVO_DEVICE void writeSample(i64 cell, const MirroredSamples& samples, Span<double> trials)
{
    trials[cell] = samples.at(int(cell / samples.centre.size), int(cell % samples.centre.size));
}

/// The strategy needs only the order, with its ties.
EVO_DEVICE void fitnessFromRank(int rank, Span<i64> rankedCosts, Span<int> ranking, Span<float> fitness)
{
    fitness[ranking[rank]] =
        -float(firstWhere(rank, [&](int other) { return rankedCosts[other] == rankedCosts[rank]; }));
}

class FunctionEs final : public FunctionEvolution {
public:
    static double bytesNeeded(const Problem& problem, const FunctionEsOptions& options)
    {
        return FunctionEvolution::bytesNeeded(problem.as<Function>(), options.common.population);
    }

    static double checkpointBytes(const Problem& problem, const FunctionEsOptions& options)
    {
        return bytesNeeded(problem, options) / 2;
    }

    FunctionEs(const Problem& problem, const FunctionEsOptions& options, std::unique_ptr<Stream> stream)
        : FunctionEvolution(problem, options.common.population, std::move(stream), options.common.population),
          m_options(options), m_strategy(queue(), options.common.population, dimensions(), options.common.seed),
          m_centres{{{queue(), dimensions()}, {queue(), dimensions()}}}, m_fitness(queue(), options.common.population)
    {
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }
    Span<float> centre(i64 generation) const { return view(m_centres[generation % 2]); }

    /// A generation begins with the step that the one before has earned.
    bool step(const GenerationContext& context) override
    {
        const i64 generation = context.generation;
        const int count = m_options.common.population;
        const i64 age = context.isFirst ? 0 : generation - progress().bornAt;
        const StrategyOptions strategy = m_options.strategyAt(age);
        if (context.isFirst) {
            forEach<drawCentre>(queue(), dimensions(), centre(generation), u64(m_options.common.seed), generation);
            std::vector<float> given;
            std::ranges::copy(warmStartOf(generation), std::back_inserter(given));
            if (!given.empty())
                queue().uploadAsync(centre(generation).data, given.data(), bytesOf(given));
        } else {
            forEach<fitnessFromRank>(queue(), count, rankedCosts(), ranking(), view(m_fitness));
            m_strategy.tell(generation - 1, age, {view(m_fitness), ranking()}, centre(generation - 1),
                            centre(generation), strategy);
        }
        forEach<writeSample>(queue(), trials(count).coordinates.size,
                             m_strategy.ask(generation, centre(generation), strategy), trials(count).coordinates);
        if (!evaluate(count, context))
            return false;
        acceptAll(count);
        rank();
        constexpr float finestNoise = 1e-8f; // The centre is in floats.
        conclude(context,
                 {.stall = m_options.stall, .stepSize = strategy.sigma, .isSpent = strategy.sigma < finestNoise});
        return true;
    }

    void save(Archive& archive) override
    {
        FunctionEvolution::save(archive);
        store(archive, "centre", download(centre(progress().generation), queue()));
        m_strategy.save(archive, progress().generation, progress().generation <= progress().bornAt);
    }

    void load(const Archive& archive) override
    {
        FunctionEvolution::load(archive);
        for (DeviceArray<float>& each : m_centres)
            each = uploadLike(each, archive, "centre", queue());
        m_strategy.load(archive);
    }

    FunctionEsOptions m_options;
    EvolutionStrategy m_strategy;
    std::array<DeviceArray<float>, 2> m_centres; ///< Of even and odd generations.
    DeviceArray<float> m_fitness;
};

}

Algorithm functionEsAlgorithm()
{
    return algorithmOf<FunctionEs, FunctionEsOptions, Function>(
        {.name = "es",
         .summary = "An evolution strategy for smooth or noisy functions of many variables",
         .diversityName = "Step size",
         .columns = functionColumns(),
         .populationStep = 2});
}

}
