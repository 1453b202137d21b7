#include "gpu/search/map_elites.h"

#include "gpu/core/launch.h"
#include "gpu/networks/dense/dense_evolution.h"

#include <numeric>

namespace evoscope::inline EVO_BACKEND {
namespace {

struct DenseElitesOptions {
    DenseOptions dense;
    MapElitesOptions search;

    explicit DenseElitesOptions(const Task& task) : dense(task, 256, "8"), search(task.criteria)
    {
        dense.evaluation.keeps = Keeps::Elites;
        dense.initialSpread = 1;
        search.sigma = 0.1f;
        search.emitterSigma = 0.2f;
        if (!task.hasFixedEpisodes) {
            dense.evaluation.episodes = std::min(task.episodes + 1, 10'000);
            search.retests = 0.125f;
        }
        Declarations taskDefaults(task.defaultsFor("map-elites"));
        declare(taskDefaults);
    }

    void declare(Declarations& declare)
    {
        dense.declare(declare);
        search.declare(declare, population(), dense.shape.weightCount(), "for each weight");
    }

    int population() const { return dense.evaluation.common.population; }
    int freshEpisodes() const { return !dense.evaluation.hasFixedEpisodes && dense.evaluation.episodes > 1; }
};

/// As in the other algorithms, the first weights shrink with their layer's inputs.
VectorSpace spaceOfWeights(const Task& task, const DenseOptions& options)
{
    const DenseShape& shape = options.shape;
    VectorSpace space{shape.weightCount(), false, task.warmStart.weights};
    space.centre.resize(space.dimensions);
    for (int layer = 0; layer < shape.layers && task.warmStart.isEmpty(); ++layer)
        space.spreads.resize(shape.firstWeight(layer + 1),
                             options.initialSpread / std::sqrt(float(shape.fanIn(layer))));
    return space;
}

/// A body's contender is tested beside the training, so it is the best of the generation before.
EVO_DEVICE void nominateWeight(int index, const DenseNetworks& networks, const int* fittest, Span<float> even,
                               Span<float> odd)
{
    even[index] = odd[index] = networks.weight(*fittest, index);
}

class DenseElites final : public DenseEvolution {
public:
    static double bytesNeeded(const Problem&, const DenseElitesOptions& options)
    {
        return DenseEvolution::bytesNeeded(options.dense) +
               options.search.bytesNeeded(options.population(), options.dense.shape.weightCount());
    }

    static double checkpointBytes(const Problem&, const DenseElitesOptions& options)
    {
        return options.search.checkpointBytes(options.population(), options.dense.shape.weightCount());
    }

    DenseElites(const Problem& problem, const DenseElitesOptions& options, std::unique_ptr<Stream> stream)
        : DenseEvolution(problem.as<Task>(), options.dense, 0, std::move(stream)), m_options(options),
          m_firstAdmitted(options.dense.normalises && problem.as<Task>().warmStart.isEmpty() ? 2 : 1),
          m_search(queue(), options.search, spaceOfWeights(problem.as<Task>(), options.dense), options.population(),
                   options.dense.evaluation.common.seed, true)
    {
        keepInCheckpoints(m_search);
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        const auto mustWait = [&] { return m_search.hasEmitters() && isHalted(); };
        if (mustWait())
            return true;
        m_search.ask(context.generation, m_options.search);
        const DenseNetworks networks = networksOf(m_search.vectors());
        play(networks, context);
        if (mustWait())
            return true;
        evaluation().report(m_search.results(), m_options.freshEpisodes());
        if (context.generation >= m_firstAdmitted)
            m_search.tell(context.generation, m_options.search);
        forEach<nominateWeight>(queue(), weightCount(), networks, scores(context.generation).ranking.data, centre(0),
                                centre(1));
        conclude(networks, context.with(m_search.archive().progress()), {});
        return true;
    }

    void fillSnapshot(Snapshot& snapshot, int mostMembers) override
    {
        if (snapshot.generation == 0)
            return;
        NetworkSnapshot details = championDetails();
        details.dense.weights = m_search.archive().describe(
            snapshot, affordableMembers(snapshot, mostMembers, i64(sizeof(float)) * weightCount()),
            m_options.freshEpisodes() > 0);
        details.dense.numbers.resize(snapshot.members.size());
        std::iota(details.dense.numbers.begin(), details.dense.numbers.end(), 0);
        snapshot.details = std::move(details);
    }

    DenseElitesOptions m_options;
    i64 m_firstAdmitted; ///< The generation before it only measures the inputs, and plays without their scaling.
    MapElites m_search;
};

}

Algorithm denseElitesAlgorithm()
{
    return algorithmOf<DenseElites, DenseElitesOptions, Task>(
        {.name = "map-elites",
         .summary = "MAP-Elites for dense networks: the best one for each kind of behaviour",
         .columns = columnsOf(Keeps::Elites, {}),
         .keeps = Keeps::Elites,
         .fitToDevice = fitPopulationOfBodies});
}

}
