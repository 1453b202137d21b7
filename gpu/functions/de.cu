#include "gpu/core/algorithm.h"
#include "gpu/functions/function_evolution.h"
#include "gpu/search/differential_evolution.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {
namespace {

struct FunctionDeOptions {
    CommonOptions common;
    StallRules stall;
    DifferentialOptions variation;

    explicit FunctionDeOptions(const Function& function)
        : common{.population = std::clamp(5 * function.dimensions(), function.isCostly ? 12 : 50, 200)},
          stall{.patience = 500 + 50 * function.dimensions()}
    {
    }

    void declare(Declarations& declare)
    {
        common.declare(declare);
        stall.declare(declare);
        declare.group("Search", Change::Live);
        declare.choice(
            "mutation", variation.mutation, {"random", "greedy"},
            "A trial starts from any member, or moves towards the best tenth, which is quicker and less thorough.");
        declare.flag("adaptive", variation.adapts,
                     "Each member has a weight and a crossover rate of its own, which evolve from the two below.");
        declare.real("weight", variation.weight, 0.01, 2,
                     "A trial adds this much of the difference between two members.");
        declare.real("crossover_rate", variation.crossoverRate, 0, 1,
                     "The chance that a variable of a trial differs from its parent's.");
        if (common.population < DifferentialEvolution::smallestPopulation)
            throw SettingError("population",
                               "population must be 4 or more for de, whose trials mix that many members.");
    }
};

class FunctionDe final : public FunctionEvolution {
public:
    static double bytesNeeded(const Problem& problem, const FunctionDeOptions& options)
    {
        return FunctionEvolution::bytesNeeded(problem.as<Function>(), options.common.population);
    }

    static double checkpointBytes(const Problem& problem, const FunctionDeOptions& options)
    {
        return bytesNeeded(problem, options) / 2;
    }

    FunctionDe(const Problem& problem, const FunctionDeOptions& options, std::unique_ptr<Stream> stream)
        : FunctionEvolution(problem, options.common.population, std::move(stream), options.common.population),
          m_options(options), m_search(queue(), options.common.population, options.common.seed)
    {
        keepInCheckpoints(m_search);
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        const int count = m_options.common.population;
        const RatedPoints<View> asked = trials(count);
        if (context.isFirst)
            m_search.askAnew(context.generation, asked.coordinates, m_options.variation);
        else
            m_search.ask(context.generation, members().coordinates, ranking(), asked.coordinates, m_options.variation);
        if (const std::vector<double> warm = warmStartOf(context.generation); !warm.empty())
            queue().uploadAsync(asked.coordinates.data, warm.data(), bytesOf(warm));
        if (!evaluate(count, context))
            return false;
        acceptValues(count, context.isFirst);
        m_search.tell({members().coordinates, members().costs}, {asked.coordinates, asked.costs}, context.isFirst);
        rank();
        conclude(context, {.stall = m_options.stall, .isElitist = true});
        return true;
    }

    FunctionDeOptions m_options;
    DifferentialEvolution m_search;
};

}

Algorithm functionDeAlgorithm()
{
    return algorithmOf<FunctionDe, FunctionDeOptions, Function>(
        {.name = "de",
         .summary = "Differential evolution for functions, with populations of up to millions",
         .columns = functionColumns()});
}

}
