#include "gpu/core/algorithm.h"
#include "gpu/core/random.h"
#include "gpu/networks/dense/dense_evolution.h"
#include "gpu/search/cma.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct CmaesOptions {
    static constexpr int mostWeights = 500;

    DenseOptions dense;
    float sigma = 0.5f;

    static int widestThatFits(const Task& task)
    {
        return clip((mostWeights - task.outputCount()) / (task.inputCount() + 1 + task.outputCount()), 1, 8);
    }

    explicit CmaesOptions(const Task& task) : dense(task, 32, std::to_string(widestThatFits(task)))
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
        if (const int weights = dense.shape.weightCount(); weights > mostWeights)
            throw SettingError("hidden", "cmaes takes at most " + std::to_string(mostWeights) +
                                             " weights, and this network has " + std::to_string(weights) +
                                             ". Lower hidden, or use es.");
    }
};

constexpr double finestStep = 1e-6; // Weights are floats.

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values)
{
    return {values.begin(), values.end()};
}

/// The distribution is small and lives on the host; the episodes are played on the device.
class Cmaes final : public DenseEvolution {
public:
    static double bytesNeeded(const Problem&, const CmaesOptions& options)
    {
        const DenseOptions& dense = options.dense;
        return DenseEvolution::bytesNeeded(dense) +
               32.0 * dense.evaluation.common.population * dense.shape.weightCount();
    }

    Cmaes(const Problem& problem, const CmaesOptions& options, std::unique_ptr<Stream> stream)
        : DenseEvolution(problem.as<Task>(), options.dense, options.dense.evaluation.common.population,
                         std::move(stream)),
          m_options(options), m_samples(queue(), i64(options.dense.evaluation.common.population) * weightCount()),
          m_cma(Cma::around(std::vector<double>(weightCount()), options.sigma))
    {
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool staysOnDevice() const override { return false; }

    bool step(const GenerationContext& context) override
    {
        const CommonOptions& common = m_options.dense.evaluation.common;
        const i64 generation = context.generation;
        std::optional<Cma> restarted;
        if (context.isFirst || m_cma.isSpent(finestStep)) {
            initialiseCentre(generation);
            restarted = Cma::around(converted<double>(download(centre(generation), queue())), m_options.sigma);
        }
        const Cma& cma = restarted ? *restarted : m_cma;
        const auto mean = converted<float>(cma.mean);
        const auto samples =
            converted<float>(cma.ask(common.population, drawOnHost(common.seed, generation, 0, Purpose::Noise)));
        queue().uploadAsync(centre(generation).data, mean.data(), i64(mean.size() * sizeof(float)));
        queue().uploadAsync(m_samples.data(), samples.data(), m_samples.bytes());

        const DenseNetworks networks = networksOf(view(m_samples));
        train(networks, context);
        conclude(networks, context, cma.sigma, m_options.dense.evaluation.restarts);
        std::vector<int> ranking(common.population);
        queue().downloadAsync(ranking.data(), scores(generation).ranking.data, i64(ranking.size() * sizeof(int)));
        if (isCutShort())
            return false;
        if (restarted)
            m_cma = std::move(*restarted);
        m_cma.tell(converted<double>(samples), ranking, Cma::Update::Positive);
        return true;
    }

    void save(Archive& archive) override
    {
        DenseEvolution::save(archive);
        store(archive, "cma", m_cma);
    }

    void load(const Archive& archive) override
    {
        DenseEvolution::load(archive);
        m_cma = loaded<Cma>(archive, "cma");
        requireSound(m_cma.hasDimensions(weightCount()), "cma");
    }

    CmaesOptions m_options;
    DeviceArray<float> m_samples;
    Cma m_cma;
};

}

Algorithm cmaesAlgorithm()
{
    return algorithmOf<Cmaes, CmaesOptions, Task>(
        {"cmaes", "CMA-ES with full covariance and restarts, for small dense networks", "Step size", denseColumns()});
}

}
