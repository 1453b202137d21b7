#include "gpu/core/algorithm.h"
#include "gpu/core/gather.h"
#include "gpu/functions/function_evolution.h"
#include "gpu/search/pareto_selection.h"
#include "gpu/search/real_crossover.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct PointVariation {
    float crossoverRate = 0.9f;
    float crossoverIndex = 15;
    float mutations = 1;
    float mutationIndex = 20;
};

struct FunctionNsgaOptions {
    CommonOptions common;
    ParetoOptions selection;
    PointVariation variation;

    explicit FunctionNsgaOptions(const Function& function)
        : common{.population = 100}, selection{function.criteria.objectives}
    {
    }

    void declare(Declarations& declare)
    {
        common.declare(declare);
        selection.declare(declare, common.population);
        declare.group("Variation", Change::Live);
        declare.real("crossover_rate", variation.crossoverRate, 0, 1, "The chance that a child has two parents.");
        declare.real("crossover_index", variation.crossoverIndex, 0, 1000,
                     "The higher it is, the nearer a child lies to one of its parents.");
        declare.real("mutations", variation.mutations, 0, 1000,
                     "How many of a child's variables mutate, on average. It is never more than half of them.");
        declare.real("mutation_index", variation.mutationIndex, 0, 1000,
                     "The higher it is, the smaller a mutation is.");
    }
};

struct PointBreeding {
    PointVariation variation;
    u64 seed;
    i64 generation;
    int population;
    int dimensions;
};

/// `parents` are from the best down, so a tournament is won by the lower number. They also follow the `children`, to
/// compete with them. In the first generation there are none.
EVO_DEVICE void breedCoordinate(i64 cell, const PointBreeding& breeding, Span<double> parents, Span<double> children)
{
    const auto& [variation, seed, generation, population, dimensions] = breeding;
    const auto index = int(cell % dimensions);
    Random ofChild(seed, generation, u32(cell / dimensions), Purpose::Breeding);
    Random random = ofChild.part(index);
    if (parents.size == 0) {
        children[cell] = random.uniform();
        return;
    }
    const int count = population;
    const auto tournament = [&] {
        const int first = ofChild.below(count);
        return i64(lesser(first, ofChild.below(count)));
    };
    double value = parents[tournament() * dimensions + index];
    const double other = parents[tournament() * dimensions + index];
    if (ofChild.chance(variation.crossoverRate) && random.chance(0.5f))
        value = crossBinary(value, other, variation.crossoverIndex, random);
    if (random.chance(lesser(variation.mutations / float(dimensions), 0.5f)))
        value = mutatePolynomially(value, variation.mutationIndex, random);
    children[cell] = value;
    children[parents.size + cell] = parents[cell];
}

EVO_DEVICE void enterParent(int parent, const RatedPoints<View>& parents, Span<Evaluated> results,
                            const RatedPoints<View>& pool, Span<Evaluated> candidates)
{
    pool.values[results.size + parent] = parents.values[parent];
    pool.costs[results.size + parent] = parents.costs[parent];
    candidates[results.size + parent] = results[parent];
}

class FunctionNsga final : public FunctionEvolution {
public:
    static double bytesNeeded(const Problem& problem, const FunctionNsgaOptions& options)
    {
        return FunctionEvolution::bytesNeeded(problem.as<Function>(), 2 * options.common.population) +
               ParetoSelection::bytesNeeded(2 * options.common.population);
    }

    static double checkpointBytes(const Problem& problem, const FunctionNsgaOptions& options)
    {
        return bytesNeeded(problem, options) / 2;
    }

    FunctionNsga(const Problem& problem, const FunctionNsgaOptions& options, std::unique_ptr<Stream> stream)
        : FunctionEvolution(problem, 2 * options.common.population, std::move(stream), options.common.population),
          m_options(options),
          m_selection(queue(), options.selection, 2 * options.common.population, options.common.population)
    {
        keepInCheckpoints(m_selection);
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        const int count = m_options.common.population;
        const int parents = context.generation == 1 ? 0 : count;
        const RatedPoints<View> pool = trials(count + parents);
        const PointBreeding breeding{m_options.variation, u64(m_options.common.seed), context.generation, count,
                                     dimensions()};
        forEach<breedCoordinate>(queue(), i64(count) * dimensions(), breeding,
                                 members().coordinates.slice(0, i64(parents) * dimensions()), pool.coordinates);
        if (const std::vector<double> warm = warmStartOf(context.generation); !warm.empty())
            queue().uploadAsync(pool.coordinates.data, warm.data(), bytesOf(warm));
        if (!evaluate(count, context, m_selection.candidates()))
            return false;
        forEach<enterParent>(queue(), parents, members(), m_selection.survivors().results, pool,
                             m_selection.candidates());
        m_selection.select(count + parents, context.generation, m_options.selection.stall);
        accept(m_selection.survivors().candidates);
        rank();
        conclude(context.with(m_selection.progress()), {});
        return true;
    }

    void describeMembers(Snapshot& snapshot, FunctionSnapshot& details, int mostMembers) override
    {
        const std::vector<int> chosen = m_selection.describe(
            snapshot, affordableMembers(snapshot, mostMembers, i64(sizeof(double)) * dimensions()), maximizes());
        details.members = downloadRows(queue(), members().coordinates, dimensions(), chosen);
        details.memberValues = downloadRows(queue(), members().values, 1, chosen);
        snapshot.histogram = histogram();
    }

    FunctionNsgaOptions m_options;
    ParetoSelection m_selection;
};

}

Algorithm functionNsgaAlgorithm()
{
    return algorithmOf<FunctionNsga, FunctionNsgaOptions, Function>(
        {.name = "nsga2",
         .summary = "NSGA-II for functions: the best trades between several objectives",
         .columns = columnsOf(Keeps::Front, {{"violation", violationColumn}}),
         .keeps = Keeps::Front});
}

}
