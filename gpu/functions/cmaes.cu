#include "gpu/core/algorithm.h"
#include "gpu/core/random.h"
#include "gpu/functions/function_evolution.h"
#include "gpu/search/cma.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {
namespace {

struct FunctionCmaesOptions {
    CommonOptions common;
    StallRules stall;
    float sigma = 0.2f;
    float growth = 2;
    int dimensions;

    explicit FunctionCmaesOptions(const Function& function)
        : common{.population = 4 + int(3 * std::log(function.dimensions()))},
          stall{.restarts = function.isCostly ? 1 : 9, .patience = 120 + 20 * function.dimensions()},
          dimensions(function.dimensions())
    {
    }

    void declare(Declarations& declare)
    {
        common.declare(declare);
        declare.real("growth", growth, 1, 10, "Each restart multiplies the population by this.");
        stall.declare(declare);
        declare.group("Search", Change::Live);
        declare.real("sigma", sigma, 1e-9, 1,
                     "The step size with which each search begins, as a share of the variables' ranges.");
    }

    /// It grows to a thousand times the first at most, and less if the vectors are long.
    int populationAfter(i64 restarts) const
    {
        const double most = std::max<double>(common.population, std::min(1024.0 * common.population, 4e6 / dimensions));
        return int(std::min(common.population * std::pow(double(growth), double(restarts)), most));
    }

    int largestPopulation() const { return populationAfter(1'000'000); }
};

/// IPOP-CMA-ES (Auger and Hansen, 2005), with the active update. The distribution lives on the host.
class FunctionCmaes final : public FunctionEvolution {
public:
    static double bytesNeeded(const Problem& problem, const FunctionCmaesOptions& options)
    {
        return 3 * FunctionEvolution::bytesNeeded(problem.as<Function>(), options.largestPopulation());
    }

    static double checkpointBytes(const Problem&, const FunctionCmaesOptions& options)
    {
        return 8.0 * options.dimensions * (options.largestPopulation() + 2.0 * options.dimensions);
    }

    FunctionCmaes(const Problem& problem, const FunctionCmaesOptions& options, std::unique_ptr<Stream> stream)
        : FunctionEvolution(problem, options.largestPopulation(), std::move(stream)), m_options(options),
          m_cma(startIn(0))
    {
    }

private:
    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    /// Without a warm start, at a random place that is not too near a bound.
    Cma startIn(i64 generation) const
    {
        std::vector<double> centre = warmStartOf(generation);
        for (int index = int(centre.size()); index < dimensions(); ++index)
            centre.push_back(0.1 +
                             0.8 * uniformFrom(drawOnHost(m_options.common.seed, generation, index, Purpose::Birth)));
        return Cma::around(std::move(centre), m_options.sigma);
    }

    bool step(const GenerationContext& context) override
    {
        if (isHalted())
            return true;
        std::optional<Cma> restarted;
        if (context.isFirst)
            restarted = startIn(context.generation);
        const int count = context.isFirst ? m_options.populationAfter(restarts()) : int(ranking().size);
        const std::vector<double> samples =
            (restarted ? *restarted : m_cma)
                .ask(count, drawOnHost(m_options.common.seed, context.generation, 0, Purpose::Noise));
        std::vector<double> within = samples;
        for (double& coordinate : within)
            coordinate = clip(coordinate, 0.0, 1.0);
        queue().uploadAsync(trials(count).coordinates.data, within.data(), bytesOf(within));
        if (!evaluate(count, context))
            return false;
        acceptAll(count);
        rank();

        if (restarted)
            m_cma = std::move(*restarted);
        m_cma.tell(samples, m_cma.rankedInUnitCube(samples, download(ranking(), queue())));
        const double stepSize = keepWithinCube();
        conclude(context, {.stall = m_options.stall, .stepSize = stepSize, .isSpent = m_cma.isSpent(1e-15)});
        return true;
    }

    /// A wider distribution would put most samples on the bounds. Returns the largest deviation of any variable.
    double keepWithinCube()
    {
        constexpr double widest = 0.5;
        double variance = 0;
        for (int index = 0; index < dimensions(); ++index)
            variance = std::max(variance, m_cma.covariance[std::size_t(index) * (dimensions() + 1)]);
        m_cma.sigma = std::min(m_cma.sigma, widest / std::sqrt(variance));
        return m_cma.sigma * std::sqrt(variance);
    }

    void describeDistribution(FunctionSnapshot& details) override
    {
        constexpr int mostDimensionsShown = 100;
        details.mean = m_cma.mean;
        if (dimensions() > mostDimensionsShown)
            return;
        for (const double cell : m_cma.covariance)
            details.covariance.push_back(float(m_cma.sigma * m_cma.sigma * cell));
    }

    void save(Archive& archive) override
    {
        FunctionEvolution::save(archive);
        store(archive, "cma", m_cma);
    }

    void load(const Archive& archive) override
    {
        FunctionEvolution::load(archive);
        m_cma = loaded<Cma>(archive, "cma");
        requireSound(m_cma.hasDimensions(dimensions()) && ranking().size != 1, "cma");
        m_cma.upgrade();
    }

    FunctionCmaesOptions m_options;
    Cma m_cma;
};

}

Algorithm functionCmaesAlgorithm()
{
    return algorithmOf<FunctionCmaes, FunctionCmaesOptions, Function>(
        {.name = "cmaes",
         .summary = "CMA-ES for functions, with restarts that grow the population",
         .diversityName = "Step size",
         .columns = functionColumns(),
         .unchangedSince = "0.2.0"});
}

}
