#include "gpu/core/algorithm.h"
#include "gpu/networks/dense/dense_evolution.h"
#include "gpu/search/evolution_strategy.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct EsOptions {
    DenseOptions dense;
    StrategyOptions strategy;

    explicit EsOptions(const Task& task) : dense(task, 256, "32")
    {
        dense.evaluation.restarts.restartAfter = 150;
        Declarations taskDefaults(task.defaultsFor("es"));
        declare(taskDefaults);
    }

    void declare(Declarations& declare)
    {
        dense.declare(declare);
        declare.group("Search", Change::Live);
        declare.real("sigma", strategy.sigma, 1e-6, 100, "The standard deviation of the noise on each weight.");
        declare.real("learning_rate", strategy.learningRate, 0, 100,
                     "About the furthest that a weight moves in a generation.");
        declare.real("weight_decay", strategy.weightDecay, 0, 1,
                     "Pulls the weights towards zero, in units of the learning rate.");
        requireEvenPopulation(dense.evaluation.common.population);
    }
};

class Es final : public DenseEvolution {
public:
    static double bytesNeeded(const Problem&, const EsOptions& options)
    {
        return DenseEvolution::bytesNeeded(options.dense);
    }

    Es(const Problem& problem, const EsOptions& options, std::unique_ptr<Stream> stream)
        : DenseEvolution(problem.as<Task>(), options.dense, 1, std::move(stream)), m_options(options),
          m_strategy(queue(), options.dense.evaluation.common.population, weightCount(),
                     options.dense.evaluation.common.seed)
    {
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }
    /// A generation begins with the step that the one before has earned, so that its contender is one of its own.
    bool step(const GenerationContext& context) override
    {
        const i64 generation = context.generation;
        if (context.isFirst) {
            initialiseCentre(generation);
        } else if (!context.slice.isResumed) {
            const Scores<View> earlier = scores(generation - 1);
            m_strategy.tell(generation - 1, generation - progress().bornAt, {earlier.fitness, earlier.ranking},
                            centre(generation - 1), centre(generation), m_options.strategy);
        }
        const MirroredSamples asked = m_strategy.ask(generation, centre(generation), m_options.strategy);
        const DenseNetworks samples = networksOf(asked.centre, asked.sigma, asked.noiseKey);
        play(samples, context);
        conclude(samples, context, m_options.dense.evaluation.restarts);
        return true;
    }

    void save(Archive& archive) override
    {
        DenseEvolution::save(archive);
        m_strategy.save(archive, progress().generation, progress().generation <= progress().bornAt);
    }

    void load(const Archive& archive) override
    {
        DenseEvolution::load(archive);
        m_strategy.load(archive);
    }

    EsOptions m_options;
    EvolutionStrategy m_strategy;
};

}

Algorithm esAlgorithm()
{
    return algorithmOf<Es, EsOptions, Task>({.name = "es",
                                             .summary = "An evolution strategy for dense networks of any size",
                                             .columns = denseColumns(),
                                             .populationStep = 2,
                                             .fitToDevice = fitPopulationOfBodies});
}

}
