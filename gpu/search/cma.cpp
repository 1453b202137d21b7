#include "gpu/search/cma.h"

#include "gpu/search/noise.h"

#include <Eigen/Cholesky>

#include <algorithm>

namespace evoscope {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

auto asVector(auto& values)
{
    return VectorXd::Map(values.data(), Eigen::Index(values.size()));
}

auto asSquare(auto& values, Eigen::Index side)
{
    return MatrixXd::Map(values.data(), side, side);
}

auto lowerAxes(const Cma& cma)
{
    return asSquare(cma.axes, std::ssize(cma.mean)).triangularView<Eigen::UnitLower>();
}

/// The normal numbers that these steps would come from.
MatrixXd whiten(const Cma& cma, const MatrixXd& steps)
{
    return asVector(cma.lengths).cwiseInverse().asDiagonal() * lowerAxes(cma).solve(steps);
}

/// A covariance that has become indefinite gets lengths of zero, and so is spent.
void factorise(Cma& cma)
{
    const Eigen::Index size = std::ssize(cma.mean);
    const Eigen::LLT<MatrixXd> solver(asSquare(cma.covariance, size));
    asSquare(cma.axes, size).setIdentity();
    asVector(cma.lengths).setZero();
    if (solver.info() != Eigen::Success)
        return;
    asVector(cma.lengths) = solver.matrixLLT().diagonal();
    asSquare(cma.axes, size) = MatrixXd(solver.matrixL()) * asVector(cma.lengths).cwiseInverse().asDiagonal();
}

VectorXd logarithmicWeights(Eigen::Index first, Eigen::Index last, Eigen::Index parents)
{
    return std::log(double(parents) + 0.5) -
           VectorXd::LinSpaced(last - first + 1, double(first), double(last)).array().log();
}

/// The learning rates and the weights of the ranks, which follow from the two sizes.
struct CmaConstants {
    CmaConstants(Eigen::Index dimensions, Eigen::Index samples) : n(double(dimensions))
    {
        const CmaSelection selection(dimensions, samples);
        weights = asVector(selection.weights);
        mu = selection.mu;
        cSigma = selection.cSigma;
        damping = selection.damping;
        expectedNorm = selection.expectedNorm;
        cOne = 1 / ((n + 3) * std::pow(n + 1, 0.75) + mu / 2);
        cMu = std::min(1 - cOne, cOne * (mu - 2 + 1 / mu + double(samples) / double(2 * samples + 10)));
        cPath = std::sqrt(mu * cOne) / 2;
    }

    /// Of the worse half, as positive numbers. Their sum keeps the covariance positive definite.
    VectorXd penalties(Eigen::Index samples) const
    {
        const VectorXd raw = -logarithmicWeights(weights.size() + 1, samples, weights.size());
        const double muOfWorse = raw.sum() * raw.sum() / raw.squaredNorm();
        return raw / raw.sum() * std::min({1 + cOne / cMu, 1 + 2 * muOfWorse / (mu + 2), (1 - cOne - cMu) / (n * cMu)});
    }

    double n;
    VectorXd weights;
    double mu, cSigma, damping, cPath, cOne, cMu, expectedNorm;
};

}

CmaSelection::CmaSelection(i64 dimensions, i64 samples)
{
    const auto n = double(dimensions);
    VectorXd shares = logarithmicWeights(1, samples / 2, samples / 2);
    shares /= shares.sum();
    weights.assign(shares.begin(), shares.end());
    mu = 1 / shares.squaredNorm();
    cSigma = (mu + 2) / (n + mu + 5);
    damping = 1 + 2 * std::max(0.0, std::sqrt((mu - 1) / (n + 1)) - 1) + cSigma;
    expectedNorm = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
}

Cma Cma::around(std::vector<double> centre, double sigma)
{
    const std::size_t n = centre.size();
    Cma cma{0,
            sigma,
            std::move(centre),
            std::vector<double>(n),
            std::vector<double>(n),
            std::vector<double>(n * n),
            {},
            std::vector<double>(n, 1)};
    asSquare(cma.covariance, Eigen::Index(n)).setIdentity();
    cma.axes = cma.covariance;
    return cma;
}

void Cma::upgrade()
{
    if (!asSquare(axes, std::ssize(mean)).isLowerTriangular(0))
        factorise(*this);
}

std::vector<double> Cma::ask(int count, u64 noiseKey) const
{
    const auto n = Eigen::Index(mean.size());
    const MatrixXd normals = MatrixXd::NullaryExpr(n, count, [&](Eigen::Index axis, Eigen::Index sample) {
        return lengths[axis] * noiseAt(noiseKey, int(sample), int(axis));
    });
    const MatrixXd steps = lowerAxes(*this) * normals;
    std::vector<double> samples(n * count);
    MatrixXd::Map(samples.data(), n, count) = (sigma * steps).colwise() + asVector(mean);
    return samples;
}

void Cma::tell(const std::vector<double>& samples, const std::vector<int>& ranking)
{
    const auto size = Eigen::Index(mean.size());
    const auto count = Eigen::Index(ranking.size());
    const CmaConstants constants(size, count);
    const auto& [n, weights, mu, cSigma, damping, cPath, cOne, cMu, expectedNorm] = constants;
    const Eigen::Index parents = weights.size();
    const auto stepsOf = [&](Eigen::Index first, Eigen::Index last) {
        MatrixXd steps(size, last - first);
        for (Eigen::Index rank = first; rank < last; ++rank)
            steps.col(rank - first) = (VectorXd::Map(&samples[ranking[rank] * size], size) - asVector(mean)) / sigma;
        return steps;
    };
    const MatrixXd steps = stepsOf(0, parents);
    MatrixXd worseSteps = stepsOf(parents, count);
    const VectorXd step = steps * weights;
    asVector(mean) += sigma * step;

    const VectorXd whitened = whiten(*this, step);
    asVector(sigmaPath) = (1 - cSigma) * asVector(sigmaPath) + std::sqrt(cSigma * (2 - cSigma) * mu) * whitened;
    const double norm = asVector(sigmaPath).norm();
    const bool hSigma =
        norm / std::sqrt(1 - std::pow(1 - cSigma, 2.0 * double(++age))) < (1.4 + 2 / (n + 1)) * expectedNorm;
    asVector(covariancePath) =
        (1 - cPath) * asVector(covariancePath) + hSigma * std::sqrt(cPath * (2 - cPath) * mu) * step;

    MatrixXd updateVectors(size, parents + 1);
    updateVectors << steps * (cMu * weights).cwiseSqrt().asDiagonal(), std::sqrt(cOne) * asVector(covariancePath);
    const VectorXd penalties = constants.penalties(count);
    const VectorXd squares = whiten(*this, worseSteps).colwise().squaredNorm();
    worseSteps *= (cMu * n * penalties.cwiseQuotient(squares.cwiseMax(1e-300))).cwiseSqrt().asDiagonal();
    auto matrix = asSquare(covariance, size);
    matrix *= 1 - cOne - cMu + !hSigma * cOne * cPath * (2 - cPath) + cMu * penalties.sum();
    matrix.selfadjointView<Eigen::Lower>().rankUpdate(updateVectors).rankUpdate(worseSteps, -1);
    matrix.triangularView<Eigen::StrictlyUpper>() = matrix.transpose();
    sigma *= std::exp(std::min(1.0, cSigma / damping * (norm / expectedNorm - 1)));

    // Done any less often, the active update can leave the covariance indefinite.
    if (age % i64(1 + 1 / ((cOne + cMu) * n * 2)) == 0)
        factorise(*this);
}

std::vector<int> Cma::rankedInUnitCube(const std::vector<double>& samples, std::vector<int> ranking) const
{
    const auto size = Eigen::Index(mean.size());
    const VectorXd variances = sigma * sigma * asSquare(covariance, size).diagonal();
    std::vector<double> standings(ranking.size());
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
        const auto sample = VectorXd::Map(&samples[ranking[rank] * size], size);
        const double outside = (sample - sample.cwiseMax(0).cwiseMin(1)).cwiseAbs2().cwiseQuotient(variances).mean();
        standings[ranking[rank]] = double(rank) / double(ranking.size()) + (outside > 0 ? 2 * outside : 0);
    }
    std::ranges::stable_sort(ranking, {}, [&](int sample) { return standings[sample]; });
    return ranking;
}

bool Cma::isSpent(double finest) const
{
    const double longest = std::sqrt(asSquare(covariance, std::ssize(mean)).diagonal().maxCoeff());
    return !(sigma * longest > finest && sigma * longest < 1e6 && longest < 1e7 * asVector(lengths).minCoeff());
}

bool Cma::hasDimensions(std::size_t count) const
{
    return age >= 0 && age < i64(1) << 60 && mean.size() == count && sigmaPath.size() == count &&
           covariancePath.size() == count && lengths.size() == count && covariance.size() == count * count &&
           axes.size() == count * count;
}

}
