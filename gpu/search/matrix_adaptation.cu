#include "gpu/search/matrix_adaptation.h"

#include "gpu/core/launch.h"
#include "gpu/core/matrix_product.h"
#include "gpu/search/cma.h"
#include "gpu/search/noise.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

/// One generation's update. The factor gains the product of `normals`, transposed, and `weightedSteps`.
struct Adaptation {
    SearchDistribution<View> distribution;
    AdaptationRates rates;
    u64 noiseKey;
    Span<int> ranking;
    Span<float> weights;
    Span<float> steps;
    Span<float> normals;
    Span<float> weightedSteps;

    EVO_SHARED i64 dimensions() const { return distribution.mean.size; }
    EVO_SHARED float keep() const { return 1 - (rates.rankOne + rates.rankMu) / 2; }
};

/// Scaled by a `diagonal`, if there is one.
EVO_DEVICE void drawStepNoise(i64 cell, Span<float> normals, i64 dimensions, u64 noiseKey, Span<float> diagonal)
{
    const auto axis = int(cell % dimensions);
    normals[cell] = noiseAt(noiseKey, int(cell / dimensions), axis) * (diagonal.size > 0 ? diagonal[axis] : 1);
}

EVO_DEVICE void takeStep(i64 cell, const SearchDistribution<View>& distribution, const MatrixAdaptation::Start& start,
                         Span<float> steps, Span<float> samples)
{
    const i64 axis = cell % distribution.mean.size;
    samples[cell] = start.mean.size > 0 ? float(start.mean[axis] + start.stepSize * steps[cell])
                                        : float(distribution.mean[axis] + distribution.stepSize[0].next * steps[cell]);
}

EVO_DEVICE void resetDistribution(i64 cell, const SearchDistribution<View>& distribution,
                                  const MatrixAdaptation::Start& start)
{
    const i64 dimensions = distribution.mean.size;
    distribution.factor[cell] = distribution.factor.size == dimensions || cell % (dimensions + 1) == 0 ? 1 : 0;
    if (cell < dimensions) {
        distribution.mean[cell] = start.mean[cell];
        distribution.normalPath[cell] = distribution.stepPath[cell] = 0;
    }
    if (cell == 0)
        distribution.stepSize[0] = {start.stepSize};
}

/// A lane for each parent.
EVO_DEVICE void moveMean(const Warp& team, int axis, const Adaptation& adaptation)
{
    const SearchDistribution<View>& distribution = adaptation.distribution;
    const AdaptationRates& rates = adaptation.rates;
    const auto parents = int(adaptation.weights.size);
    float meanNormal = 0;
    float meanStep = 0;
    for (const int rank : team.share(parents)) {
        const int sample = adaptation.ranking[rank];
        const float weight = adaptation.weights[rank];
        const float normal = noiseAt(adaptation.noiseKey, sample, axis);
        const float step = adaptation.steps[sample * adaptation.dimensions() + axis];
        meanNormal += weight * normal;
        meanStep += weight * step;
        adaptation.normals[rank * adaptation.dimensions() + axis] = normal;
        adaptation.weightedSteps[rank * adaptation.dimensions() + axis] = rates.rankMu / 2 * weight * step;
    }
    meanNormal = team.sum(meanNormal);
    meanStep = team.sum(meanStep);
    if (!team.leads())
        return;
    distribution.mean[axis] = float(distribution.mean[axis] + distribution.stepSize[0].next * meanStep);
    distribution.normalPath[axis] = (1 - rates.path) * distribution.normalPath[axis] + rates.pathWeight * meanNormal;
    distribution.stepPath[axis] = (1 - rates.path) * distribution.stepPath[axis] + rates.pathWeight * meanStep;
    adaptation.normals[parents * adaptation.dimensions() + axis] = distribution.normalPath[axis];
    adaptation.weightedSteps[parents * adaptation.dimensions() + axis] =
        rates.rankOne / 2 * distribution.stepPath[axis];
}

EVO_DEVICE void adaptDiagonal(i64 axis, const Adaptation& adaptation)
{
    float& factor = adaptation.distribution.factor[axis];
    factor *= adaptation.keep();
    for (i64 cell = axis; cell < adaptation.weightedSteps.size; cell += adaptation.dimensions())
        factor += adaptation.normals[cell] * adaptation.weightedSteps[cell];
}

EVO_DEVICE void adaptStepSize(const Block& team, int, const Adaptation& adaptation)
{
    const Span<float> path = adaptation.distribution.normalPath;
    const Span<float> best = adaptation.steps.row(adaptation.ranking[0], path.size);
    double pathSquares = 0;
    double stepSquares = 0;
    for (const int axis : team.share(int(path.size))) {
        pathSquares += double(path[axis]) * path[axis];
        stepSquares += double(best[axis]) * best[axis];
    }
    pathSquares = team.sum(pathSquares);
    stepSquares = team.sum(stepSquares);
    if (!team.leads())
        return;
    const AdaptationRates& rates = adaptation.rates;
    StepSize& size = adaptation.distribution.stepSize[0];
    const double spread = size.next * sqrt(stepSquares / double(path.size));
    constexpr double finest = 1e-6; // Samples are floats.
    size = {size.next * exp(lesser(1.0, rates.stepSize * (sqrt(pathSquares) / rates.expectedNorm - 1))), size.next,
            spread > finest && spread < 1e6 ? 0 : 1};
}

/// With the same next samples.
SearchDistribution<Host> distributionOf(const Cma& cma)
{
    const std::size_t count = cma.mean.size();
    SearchDistribution<Host> distribution{{cma.mean.begin(), cma.mean.end()},
                                          std::vector<float>(count * count),
                                          std::vector<float>(count),
                                          {cma.covariancePath.begin(), cma.covariancePath.end()},
                                          {StepSize{cma.sigma, cma.sigma}}};
    for (std::size_t cell = 0; cell < count * count; ++cell) {
        distribution.factor[cell] = float(cma.lengths[cell / count] * cma.axes[cell]);
        distribution.normalPath[cell / count] += float(cma.sigmaPath[cell % count] * cma.axes[cell]);
    }
    return distribution;
}

}

double MatrixAdaptation::bytesNeeded(int population, int dimensions, Shape shape)
{
    return sizeof(float) * (double(factorSize(dimensions, shape)) + (3.5 * population + 4) * dimensions);
}

/// The constants are those of Hansen's tutorial (2016), and for a diagonal those of Ros and Hansen (2008).
MatrixAdaptation::MatrixAdaptation(Stream& stream, int population, int dimensions, Shape shape)
    : m_stream(stream), m_shape(shape), m_distribution{{stream, dimensions},
                                                       {stream, factorSize(dimensions, shape)},
                                                       {stream, dimensions},
                                                       {stream, dimensions},
                                                       {stream, 1}},
      m_normals(stream, i64(population) * dimensions), m_steps(stream, m_normals.size()),
      m_samples(stream, m_normals.size()), m_weightedSteps(stream, i64(population / 2 + 1) * dimensions)
{
    const auto [weights, mu, path, damping, expectedNorm] = CmaSelection(dimensions, population);
    m_weights = upload(std::vector<float>(weights.begin(), weights.end()), stream);

    const double n = dimensions;
    const double diagonalSpeedUp = shape == Shape::Diagonal ? (n + 2) / 3 : 1;
    const double rankOne = diagonalSpeedUp * 2 / ((n + 1.3) * (n + 1.3) + mu);
    const double rankMu = std::min(1 - rankOne, diagonalSpeedUp * 2 * (mu - 2 + 1 / mu) / ((n + 2) * (n + 2) + mu));
    m_rates = {.path = float(path),
               .pathWeight = float(std::sqrt(path * (2 - path) * mu)),
               .rankOne = float(rankOne),
               .rankMu = float(rankMu),
               .stepSize = path / damping,
               .expectedNorm = expectedNorm};
}

void MatrixAdaptation::ask(u64 noiseKey, const Start& start)
{
    const Span<float> factor = start.mean.size > 0 ? Span<float>() : view(m_distribution.factor);
    if (factor.size > 0 && m_shape == Shape::Full) {
        forEach<drawStepNoise>(m_stream, m_normals.size(), view(m_normals), mean().size, noiseKey, Span<float>());
        multiplyAsync(m_stream, {view(m_steps), view(m_normals), factor, int(mean().size)});
    } else {
        forEach<drawStepNoise>(m_stream, m_steps.size(), view(m_steps), mean().size, noiseKey, factor);
    }
    forEach<takeStep>(m_stream, m_samples.size(), view(m_distribution), start, view(m_steps), samples());
}

void MatrixAdaptation::tell(u64 noiseKey, const Start& start, Span<int> ranking)
{
    const Adaptation adaptation{view(m_distribution),
                                m_rates,
                                noiseKey,
                                ranking,
                                view(m_weights),
                                view(m_steps),
                                view(m_normals).slice(0, m_weightedSteps.size()),
                                view(m_weightedSteps)};
    if (start.mean.size > 0)
        forEach<resetDistribution>(m_stream, m_distribution.factor.size(), view(m_distribution), start);
    forEachWarp<moveMean>(m_stream, {mean().size}, adaptation);
    if (m_shape == Shape::Diagonal)
        forEach<adaptDiagonal>(m_stream, mean().size, adaptation);
    else
        multiplyAsync(m_stream, {.result = view(m_distribution.factor),
                                 .left = adaptation.normals,
                                 .right = adaptation.weightedSteps,
                                 .columns = int(mean().size),
                                 .isLeftTransposed = true,
                                 .keep = adaptation.keep()});
    forEachBlock<adaptStepSize>(m_stream, {}, adaptation);
}

void MatrixAdaptation::save(Archive& archive) const
{
    store(archive, "distribution", download(m_distribution, m_stream));
}

void MatrixAdaptation::load(const Archive& archive)
{
    if (!archive.contains("cma.sigma")) {
        m_distribution = uploadLike(m_distribution, archive, "distribution", m_stream);
        return;
    }
    const auto cma = loaded<Cma>(archive, "cma");
    requireSound(cma.hasDimensions(mean().size) && m_shape == Shape::Full, "cma");
    m_distribution = upload(distributionOf(cma), m_stream);
}

}
