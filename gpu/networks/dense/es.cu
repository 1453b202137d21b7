// The evolution strategy of Salimans and others (2017): mirrored samples, centred ranks and Adam.

#include "gpu/core/algorithm.h"
#include "gpu/core/launch.h"
#include "gpu/core/random.h"
#include "gpu/networks/dense/dense_evolution.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct Ascent {
    float sigma = 0.5f;
    float learningRate = 0.3f;
    float weightDecay = 0;
};

struct EsOptions {
    DenseOptions dense;
    Ascent ascent;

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
        declare.real("sigma", ascent.sigma, 1e-6, 100, "The standard deviation of the noise on each weight.");
        declare.real("learning_rate", ascent.learningRate, 0, 100,
                     "About the furthest that a weight moves in a generation.");
        declare.real("weight_decay", ascent.weightDecay, 0, 1,
                     "Pulls the weights towards zero, in units of the learning rate.");
        if (dense.evaluation.common.population % 2 != 0)
            throw SettingError("population", "population must be even for es, which samples in mirrored pairs.");
    }
};

template <class Memory>
struct Moments {
    Array<Memory, float> first;
    Array<Memory, float> second;

    static void fields(auto visit, auto&... self)
    {
        visit("first", self.first...);
        visit("second", self.second...);
    }
};

/// From 0.5 for the fittest to -0.5. Equal scores share a rank, so a plateau gives no direction.
EVO_DEVICE void shapeRank(int rank, const Scores<View>& scores, Span<float> utilities)
{
    const int count = int(utilities.size);
    const auto level = [&](int other) { return isFinite(scores(other)) ? scores(other) : -INFINITY; };
    const double own = level(rank);
    const int first =
        rank > 0 && level(rank - 1) == own ? firstWhere(count, [&](int other) { return level(other) <= own; }) : rank;
    const int end = rank + 1 < count && level(rank + 1) == own
                        ? firstWhere(count, [&](int other) { return level(other) < own; })
                        : rank + 1;
    utilities[scores.ranking[rank]] = 0.5f - 0.5f * float(first + end - 1) / float(count - 1);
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
    Moments<View> moments;
};

EVO_DEVICE void ascend(int index, const SearchState& from, const SearchState& to, Span<float> gradient, Ascent ascent,
                       i64 age)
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
    to.centre[index] = from.centre[index] + ascent.learningRate * (step - ascent.weightDecay * from.centre[index]);
}

class Es final : public DenseEvolution {
public:
    static double bytesNeeded(const Problem&, const EsOptions& options)
    {
        return DenseEvolution::bytesNeeded(options.dense);
    }

    Es(const Problem& problem, const EsOptions& options, std::unique_ptr<Stream> stream)
        : DenseEvolution(problem.as<Task>(), options.dense, std::move(stream)), m_options(options),
          m_utilities(queue(), options.dense.evaluation.common.population), m_gradient(queue(), weightCount())
    {
        for (Moments<Device>& moments : m_moments)
            moments = {{queue(), weightCount()}, {queue(), weightCount()}};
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
            forEach<shapeRank>(queue(), m_utilities.size(), scores(generation - 1), view(m_utilities));
            forEachBlock<estimateGradient>(queue(), {weightCount()}, view(m_utilities), noiseKey(generation - 1),
                                           view(m_gradient));
            forEach<ascend>(queue(), weightCount(), state(generation - 1), state(generation), view(m_gradient),
                            m_options.ascent, generation - progress().bornAt);
        }
        const DenseNetworks samples = networksOf(centre(generation), m_options.ascent.sigma, noiseKey(generation));
        train(samples, context);
        conclude(samples, context, m_options.ascent.sigma, m_options.dense.evaluation.restarts);
        return true;
    }

    void save(Archive& archive) override
    {
        DenseEvolution::save(archive);
        Moments<Host> moments = download(state(progress().generation).moments, queue());
        if (progress().generation <= progress().bornAt) // They are of an earlier population, and are never read.
            moments = {std::vector<float>(weightCount()), std::vector<float>(weightCount())};
        store(archive, "adam", moments);
    }

    void load(const Archive& archive) override
    {
        DenseEvolution::load(archive);
        for (Moments<Device>& moments : m_moments)
            moments = uploadLike(moments, archive, "adam", queue());
    }

    SearchState state(i64 generation) const { return {centre(generation), view(m_moments[generation % 2])}; }

    u64 noiseKey(i64 generation) const
    {
        return drawOnHost(m_options.dense.evaluation.common.seed, generation, 0, Purpose::Noise);
    }

    EsOptions m_options;
    std::array<Moments<Device>, 2> m_moments; ///< Of even and odd generations.
    DeviceArray<float> m_utilities;
    DeviceArray<float> m_gradient;
};

}

Algorithm esAlgorithm()
{
    return algorithmOf<Es, EsOptions, Task>({.name = "es",
                                             .summary = "An evolution strategy for dense networks of any size",
                                             .columns = denseColumns(),
                                             .populationStep = 2});
}

}
