#include "gpu/networks/dense/cma.h"

#include "gpu/networks/dense/dense_networks.h"

#include <Eigen/Eigenvalues>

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

}

Cma Cma::around(const std::vector<float>& centre, double sigma)
{
    const std::size_t n = centre.size();
    Cma cma{0,
            sigma,
            {centre.begin(), centre.end()},
            std::vector<double>(n),
            std::vector<double>(n),
            std::vector<double>(n * n),
            {},
            std::vector<double>(n, 1)};
    asSquare(cma.covariance, Eigen::Index(n)).setIdentity();
    cma.axes = cma.covariance;
    return cma;
}

std::vector<float> Cma::sample(int count, u64 noiseKey) const
{
    const auto n = Eigen::Index(mean.size());
    const MatrixXd normals = MatrixXd::NullaryExpr(n, count, [&](Eigen::Index weight, Eigen::Index sample) {
        return lengths[weight] * noiseAt(noiseKey, int(sample), int(weight));
    });
    const MatrixXd steps = asSquare(axes, n) * normals;
    std::vector<float> samples(n * count);
    Eigen::MatrixXf::Map(samples.data(), n, count) = ((sigma * steps).colwise() + asVector(mean)).cast<float>();
    return samples;
}

void Cma::learn(const std::vector<float>& samples, const std::vector<int>& ranking)
{
    const auto size = Eigen::Index(mean.size());
    const auto parents = Eigen::Index(ranking.size() / 2);
    VectorXd weights = std::log(double(parents) + 0.5) - VectorXd::LinSpaced(parents, 1, double(parents)).array().log();
    weights /= weights.sum();

    const auto n = double(size);
    const double mu = 1 / weights.squaredNorm();
    const double cSigma = (mu + 2) / (n + mu + 5);
    const double damping = 1 + 2 * std::max(0.0, std::sqrt((mu - 1) / (n + 1)) - 1) + cSigma;
    const double cPath = (4 + mu / n) / (n + 4 + 2 * mu / n);
    const double cOne = 2 / ((n + 1.3) * (n + 1.3) + mu);
    const double cMu = std::min(1 - cOne, 2 * (mu - 2 + 1 / mu) / ((n + 2) * (n + 2) + mu));
    const double expectedNorm = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));

    MatrixXd steps(size, parents);
    for (Eigen::Index rank = 0; rank < parents; ++rank)
        steps.col(rank) =
            (Eigen::VectorXf::Map(&samples[ranking[rank] * size], size).cast<double>() - asVector(mean)) / sigma;
    const VectorXd step = steps * weights;
    asVector(mean) += sigma * step;

    const VectorXd alongAxes = (asSquare(axes, size).transpose() * step).cwiseQuotient(asVector(lengths));
    const VectorXd whitened = asSquare(axes, size) * alongAxes;
    asVector(sigmaPath) = (1 - cSigma) * asVector(sigmaPath) + std::sqrt(cSigma * (2 - cSigma) * mu) * whitened;
    const double norm = asVector(sigmaPath).norm();
    const bool isCalm =
        norm / std::sqrt(1 - std::pow(1 - cSigma, 2.0 * double(++age))) < (1.4 + 2 / (n + 1)) * expectedNorm;
    asVector(covariancePath) =
        (1 - cPath) * asVector(covariancePath) + isCalm * std::sqrt(cPath * (2 - cPath) * mu) * step;

    MatrixXd news(size, parents + 1);
    news << steps * (cMu * weights).cwiseSqrt().asDiagonal(), std::sqrt(cOne) * asVector(covariancePath);
    asSquare(covariance, size) *= 1 - cOne - cMu + !isCalm * cOne * cPath * (2 - cPath);
    asSquare(covariance, size) += news * news.transpose();
    sigma *= std::exp(std::min(1.0, cSigma / damping * (norm / expectedNorm - 1)));

    if (age % i64(1 + 1 / ((cOne + cMu) * n * 2)) == 0) { // The covariance changes slowly, and this is the dear part.
        const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(MatrixXd(asSquare(covariance, size)));
        asSquare(axes, size) = solver.eigenvectors();
        asVector(lengths) = solver.eigenvalues().cwiseMax(1e-30).cwiseSqrt();
    }
}

bool Cma::isSpent() const
{
    const double longest = asVector(lengths).maxCoeff();
    return !(sigma * longest > 1e-6 && sigma * longest < 1e6 && longest < 1e7 * asVector(lengths).minCoeff());
}

bool Cma::hasDimensions(std::size_t count) const
{
    return age >= 0 && age < i64(1) << 60 && mean.size() == count && sigmaPath.size() == count &&
           covariancePath.size() == count && lengths.size() == count && covariance.size() == count * count &&
           axes.size() == count * count;
}

}
