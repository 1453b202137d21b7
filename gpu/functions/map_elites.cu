#include "gpu/core/algorithm.h"
#include "gpu/core/gather.h"
#include "gpu/core/launch.h"
#include "gpu/functions/function_evolution.h"
#include "gpu/search/map_elites.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct FunctionElitesOptions {
    CommonOptions common;
    MapElitesOptions search;
    int dimensions;

    explicit FunctionElitesOptions(const Function& function)
        : common{.population = function.isCostly ? 64 : 512}, search(function.criteria),
          dimensions(function.dimensions())
    {
    }

    void declare(Declarations& declare)
    {
        common.declare(declare);
        search.declare(declare, common.population, dimensions, "as a share of each variable's range");
    }
};

class FunctionElites final : public FunctionEvolution {
public:
    static double bytesNeeded(const Problem& problem, const FunctionElitesOptions& options)
    {
        return FunctionEvolution::bytesNeeded(problem.as<Function>(), options.common.population) +
               options.search.bytesNeeded(options.common.population, options.dimensions);
    }

    static double checkpointBytes(const Problem&, const FunctionElitesOptions& options)
    {
        return options.search.checkpointBytes(options.common.population, options.dimensions);
    }

    FunctionElites(const Problem& problem, const FunctionElitesOptions& options, std::unique_ptr<Stream> stream)
        : FunctionEvolution(problem, options.common.population, std::move(stream)), m_options(options),
          m_search(queue(), options.search, space(), options.common.population, options.common.seed, maximizes())
    {
        keepInCheckpoints(m_search);
    }

private:
    VectorSpace space() const
    {
        const std::vector<double> warm = warmStartOf(1);
        return {dimensions(), true, {warm.begin(), warm.end()}};
    }

    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        if (m_search.hasEmitters() && isHalted())
            return true;
        const int count = m_options.common.population;
        m_search.ask(context.generation, m_options.search);
        forEach<copyCell<float, double>>(queue(), m_search.vectors().size, m_search.vectors(),
                                         trials(count).coordinates);
        if (!evaluate(count, context, m_search.results()))
            return false;
        m_search.tell(context.generation, m_options.search);
        acceptAll(count);
        rank();
        conclude(context.with(m_search.archive().progress()), {});
        return true;
    }

    void describeMembers(Snapshot& snapshot, FunctionSnapshot& details, int mostMembers) override
    {
        const std::vector<float> vectors = m_search.archive().describe(
            snapshot, affordableMembers(snapshot, mostMembers, i64(sizeof(double)) * dimensions()), false);
        details.members.assign(vectors.begin(), vectors.end());
        for (const Member& member : snapshot.members)
            details.memberValues.push_back({member.score, 0});
    }

    FunctionElitesOptions m_options;
    MapElites m_search;
};

}

Algorithm functionElitesAlgorithm()
{
    return algorithmOf<FunctionElites, FunctionElitesOptions, Function>(
        {.name = "map-elites",
         .summary = "MAP-Elites for functions: the best point for each combination of descriptors",
         .columns = columnsOf(Keeps::Elites, {{"violation", violationColumn}}),
         .keeps = Keeps::Elites});
}

}
