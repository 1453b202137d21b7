#include "gpu/tuning/gaussian_process.h"

#include "gpu/core/errors.h"

#include <Eigen/Cholesky>
#include <LBFGS.h>
#include <algorithm>
#include <numeric>

namespace evoscope {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Finite values, of which no few drown the differences between the others.
VectorXd tamedValues(const std::vector<Observation>& observations)
{
    std::vector<double> sorted;
    for (const Observation& observation : observations) {
        if (std::isfinite(observation.value))
            sorted.push_back(observation.value);
    }
    if (sorted.empty())
        return VectorXd::Zero(i64(observations.size()));
    std::ranges::sort(sorted);
    const double best = sorted.front();
    const double quartile = sorted[(sorted.size() - 1) * 3 / 4];
    const double fence = quartile > best ? quartile + 20 * (quartile - best) : sorted.back();
    const double lastInside = *(std::ranges::upper_bound(sorted, fence) - 1);
    const double worst = std::min(sorted.back(), lastInside + (lastInside - best));
    const double failure = worst + 0.1 * (worst > best ? worst - best : 1 + std::abs(best));
    return VectorXd::NullaryExpr(i64(observations.size()), [&](i64 index) {
        return std::isfinite(observations[index].value) ? std::min(observations[index].value, worst) : failure;
    });
}

/// The observations that hyperparameters are learnt from, at a cost that is cubic. Picking them by value would hide
/// their noise.
std::vector<i64> learningSubset(i64 count)
{
    std::vector<i64> subset(std::min<i64>(count, 250));
    for (i64 place = 0; place < std::ssize(subset); ++place)
        subset[place] = place * count / std::ssize(subset);
    return subset;
}

/// The process given some hyperparameters: the logarithms of each length scale, of the variance and of the noise.
struct Conditioned {
    VectorXd relevances;
    double variance, noise;
    double floor; ///< More noise, which keeps duplicates from making the covariance singular.
    MatrixXd covariance, slopes;
    MatrixXd whitener;
    double mean; ///< The likeliest constant.
    VectorXd whitened;

    /// A point is a column.
    Conditioned(const MatrixXd& points, const VectorXd& values, const VectorXd& logarithms)
        : relevances((-2 * logarithms.head(points.rows())).array().exp()),
          variance(std::exp(logarithms[points.rows()])), noise(std::exp(logarithms[points.rows() + 1])),
          floor(1e-9 * variance), covariance(values.size(), values.size()), slopes(values.size(), values.size())
    {
        const i64 count = values.size();
        for (i64 a = 0; a < count; ++a) {
            for (i64 b = 0; b <= a; ++b) {
                const Matern matern((points.col(a) - points.col(b)).cwiseAbs2().dot(relevances));
                covariance(a, b) = covariance(b, a) = variance * matern.value;
                slopes(a, b) = slopes(b, a) = variance * matern.slope;
            }
        }
        const MatrixXd identity = MatrixXd::Identity(count, count);
        whitener = (covariance + (noise + floor) * identity).llt().matrixL().solve(identity);
        const VectorXd ones = whitener.rowwise().sum();
        whitened = whitener * values;
        mean = ones.dot(whitened) / ones.squaredNorm();
        whitened -= mean * ones;
    }
};

/// The negative logarithm of the marginal likelihood, and its gradient.
double misfitOf(const MatrixXd& points, const VectorXd& values, const VectorXd& logarithms, VectorXd& gradient)
{
    const Conditioned process(points, values, logarithms);
    const VectorXd weights = process.whitener.transpose() * process.whitened;
    const MatrixXd byCovariance = (process.whitener.transpose() * process.whitener - weights * weights.transpose()) / 2;
    const i64 dimensions = points.rows();
    gradient.setZero();
    for (i64 a = 0; a < values.size(); ++a) {
        for (i64 b = 0; b < a; ++b)
            gradient.head(dimensions) -=
                4 * byCovariance(b, a) * process.slopes(b, a) * (points.col(a) - points.col(b)).cwiseAbs2();
    }
    gradient.head(dimensions).array() *= process.relevances.array();
    gradient[dimensions] = byCovariance.cwiseProduct(process.covariance).sum() + process.floor * byCovariance.trace();
    gradient[dimensions + 1] = process.noise * byCovariance.trace();
    return process.whitened.squaredNorm() / 2 - process.whitener.diagonal().array().log().sum();
}

/// The median; 0 if none was measured.
double measuredVariance(const std::vector<Observation>& observations)
{
    std::vector<double> variances;
    for (const Observation& observation : observations) {
        if (observation.variance > 0 && std::isfinite(observation.variance))
            variances.push_back(observation.variance);
    }
    std::ranges::sort(variances);
    return variances.empty() ? 0 : variances[variances.size() / 2];
}

/// The most probable under log-normal priors. Distances in a cube grow with its dimensions, and so do length scales.
/// A few noisy values look just like a rough function, so a measured `noise` is held to, and smoothness is expected.
VectorXd learnHyperparameters(const MatrixXd& points, const VectorXd& values, double noise)
{
    const i64 dimensions = points.rows();
    VectorXd centre(dimensions + 2);
    VectorXd spread(dimensions + 2);
    const bool isNoisy = noise > 1e-3;
    centre << VectorXd::Constant(dimensions, std::log((isNoisy ? 0.4 : 0.2) * std::sqrt(dimensions))), 0,
        std::log(clip(noise, 1e-3, 1.0));
    spread << VectorXd::Constant(dimensions, 0.75), 1.5, isNoisy ? 0.4 : 3;

    VectorXd best = centre;
    double lowest = INFINITY;
    auto objective = [&](const VectorXd& deviations, VectorXd& gradient) {
        const VectorXd logarithms = centre + spread.cwiseProduct(deviations);
        const double misfit = misfitOf(points, values, logarithms, gradient) + deviations.squaredNorm() / 2;
        gradient = spread.cwiseProduct(gradient) + deviations;
        if (!std::isfinite(misfit))
            return double(INFINITY);
        if (misfit < lowest) {
            lowest = misfit;
            best = logarithms;
        }
        return misfit;
    };
    LBFGSpp::LBFGSParam<double> limits;
    limits.epsilon = 1e-2;
    limits.max_iterations = 50;
    limits.linesearch = LBFGSpp::LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
    VectorXd deviations = VectorXd::Zero(dimensions + 2);
    double misfit = 0;
    try {
        LBFGSpp::LBFGSSolver<double, LBFGSpp::LineSearchBacktracking>(limits).minimize(objective, deviations, misfit);
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): a line search that stalls ends the fit.
    } catch (const std::logic_error&) {   // NOLINT(bugprone-empty-catch): so does a direction lost in rounding.
    }
    return best;
}

std::vector<double> cellsOf(const MatrixXd& matrix)
{
    return {matrix.data(), matrix.data() + matrix.size()};
}

}

GaussianProcess::GaussianProcess(const std::vector<Observation>& observations)
{
    if (observations.empty())
        throw InputError("A Gaussian process needs at least one observation.");
    const int count = int(observations.size());
    const int dimensions = int(observations.front().point.size());
    const MatrixXd points = MatrixXd::NullaryExpr(
        dimensions, count, [&](i64 axis, i64 index) { return observations[index].point.at(axis); });

    VectorXd values = tamedValues(observations);
    const bool isFlat = values.minCoeff() == values.maxCoeff();
    m_offset = isFlat ? values[0] : values.mean();
    values.array() -= m_offset;
    m_unit = isFlat ? 1 : values.stableNorm() / std::sqrt(count);
    values /= m_unit;

    const std::vector<i64> subset = learningSubset(count);
    const double noise = measuredVariance(observations) / m_unit / m_unit;
    const Conditioned process(points, values, learnHyperparameters(points(Eigen::all, subset), values(subset), noise));
    m_offset += m_unit * process.mean;
    m_posterior = {count,
                   dimensions,
                   process.variance,
                   (process.covariance * (process.whitener.transpose() * process.whitened)).minCoeff(),
                   cellsOf(process.relevances),
                   cellsOf(points),
                   cellsOf(process.whitener.selfadjointView<Eigen::Lower>()),
                   cellsOf(process.whitened)};
}

GaussianProcess::Prediction GaussianProcess::predict(const UnitPoint& point) const
{
    const Posterior<View> model = view(m_posterior);
    std::vector<double> covariances;
    double mean = 0;
    double variance = model.variance;
    for (int row = 0; row < model.observations; ++row) {
        covariances.push_back(model.variance * correlationOf(model, point.data(), observedPoint(model, row)).value);
        const double whitened = std::inner_product(covariances.begin(), covariances.end(),
                                                   model.whitener.row(row, model.observations).data, 0.0);
        mean += whitened * model.values[row];
        variance -= whitened * whitened;
    }
    return {valueOf(mean), m_unit * std::sqrt(std::max(variance, 0.0))};
}

}
