#include "gpu/core/algorithm.h"
#include "gpu/core/gather.h"
#include "gpu/core/launch.h"
#include "gpu/core/random.h"
#include "gpu/networks/dense/dense_evolution.h"
#include "gpu/search/matrix_adaptation.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct CmaesOptions {
    enum class Covariance { Automatic, Full, Diagonal };

    DenseOptions dense;
    float sigma = 0.5f;
    Covariance covariance = Covariance::Automatic;

    /// A covariance takes long to learn, so the default network is small.
    static int defaultWidth(const Task& task)
    {
        constexpr int mostWeights = 500;
        return clip((mostWeights - task.outputCount()) / (task.inputCount() + 1 + task.outputCount()), 1, 8);
    }

    explicit CmaesOptions(const Task& task) : dense(task, 32, std::to_string(defaultWidth(task)))
    {
        dense.evaluation.restarts.restartAfter = 100;
        Declarations taskDefaults(task.defaultsFor("cmaes"));
        declare(taskDefaults);
    }

    void declare(Declarations& declare)
    {
        dense.declare(declare);
        declare.group("Search", Change::Live);
        declare.real("sigma", sigma, 1e-5, 100, "The step size with which each search begins.");
        declare.group("Search", Change::NeedsRestart);
        declare.choice("covariance", covariance, {"auto", "full", "diagonal"},
                       "Learn how the weights depend on each other, or only the scale of each. auto is full for up to "
                       "5,000 weights.");
        if (const int weights = dense.shape.weightCount();
            covariance == Covariance::Full && weights > MatrixAdaptation::mostDimensionsInFull)
            throw SettingError("hidden", "A full covariance takes at most " +
                                             std::to_string(MatrixAdaptation::mostDimensionsInFull) +
                                             " weights, and this network has " + std::to_string(weights) +
                                             ". Lower hidden, or set covariance=diagonal.");
    }

    MatrixAdaptation::Shape shape() const
    {
        const bool isFull =
            covariance != Covariance::Diagonal && dense.shape.weightCount() <= MatrixAdaptation::mostDimensionsInFull;
        return isFull ? MatrixAdaptation::Shape::Full : MatrixAdaptation::Shape::Diagonal;
    }
};

class Cmaes final : public DenseEvolution {
public:
    static double bytesNeeded(const Problem& problem, const CmaesOptions& options)
    {
        const DenseOptions& dense = options.dense;
        return DenseEvolution::bytesNeeded(dense) + checkpointBytes(problem, options) +
               MatrixAdaptation::bytesNeeded(dense.evaluation.common.population, dense.shape.weightCount(),
                                             options.shape());
    }

    static double checkpointBytes(const Problem&, const CmaesOptions& options)
    {
        const int weights = options.dense.shape.weightCount();
        return sizeof(float) * (double(MatrixAdaptation::factorSize(weights, options.shape())) +
                                double(options.dense.evaluation.common.population) * weights);
    }

    Cmaes(const Problem& problem, const CmaesOptions& options, std::unique_ptr<Stream> stream)
        : DenseEvolution(problem.as<Task>(), options.dense, options.dense.evaluation.common.population,
                         std::move(stream)),
          m_options(options),
          m_search(queue(), options.dense.evaluation.common.population, weightCount(), options.shape())
    {
        keepInCheckpoints(m_search);
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        const i64 generation = context.generation;
        const u64 noiseKey = drawOnHost(m_options.dense.evaluation.common.seed, generation, 0, Purpose::Noise);
        const MatrixAdaptation::Start start{context.isFirst ? centre(generation) : Span<float>(), m_options.sigma};
        if (context.isFirst)
            initialiseCentre(generation);
        else
            forEach<copyCell<float>>(queue(), weightCount(), m_search.mean(), centre(generation));
        if (!context.slice.isResumed)
            m_search.ask(noiseKey, start);

        const DenseNetworks networks = networksOf(m_search.samples());
        play(networks, context);
        m_search.tell(noiseKey, start, scores(generation).ranking);
        conclude(networks, context, m_options.dense.evaluation.restarts, m_search.stepSize());
        return true;
    }

    CmaesOptions m_options;
    MatrixAdaptation m_search;
};

}

Algorithm cmaesAlgorithm()
{
    return algorithmOf<Cmaes, CmaesOptions, Task>({.name = "cmaes",
                                                   .summary = "CMA-ES with restarts, for dense networks",
                                                   .diversityName = "Step size",
                                                   .columns = denseColumns(),
                                                   .unchangedSince = "0.2.0",
                                                   .fitToDevice = fitPopulationOfBodies});
}

}
