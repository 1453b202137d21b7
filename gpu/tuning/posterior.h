#pragma once

#include "gpu/core/deep_copy.h"

namespace evoscope {

/// The Matérn 5/2 correlation at a squared distance, which is measured in length scales.
struct Matern {
    double value;
    double slope; ///< With respect to the squared distance.

    EVO_SHARED explicit Matern(double squaredDistance)
    {
        const double reach = sqrt(5 * squaredDistance);
        const double decay = exp(-reach);
        value = (1 + reach + reach * reach / 3) * decay;
        slope = -5.0 / 6 * (1 + reach) * decay;
    }
};

/// A fitted Gaussian process, in standardised values whose prior mean is 0. With W the inverse of the Cholesky factor
/// of the observations' covariance, and v(x) = W k(observations, x), the mean at x is v(x)·values and the covariance
/// of x and y is k(x, y) − v(x)·v(y).
template <class Memory>
struct Posterior {
    int observations;
    int dimensions;
    double variance;                  ///< Of the prior.
    double best;                      ///< The lowest mean at an observation, which luck flatters less than its value.
    Array<Memory, double> relevances; ///< One over each length scale squared.
    Array<Memory, double> points;
    Array<Memory, double> whitener; ///< W, mirrored in its diagonal so that its columns can be read as rows too.
    Array<Memory, double> values;   ///< Multiplied by W.

    static void fields(auto visit, auto&... self)
    {
        visit("observations", self.observations...);
        visit("dimensions", self.dimensions...);
        visit("variance", self.variance...);
        visit("best", self.best...);
        visit("relevances", self.relevances...);
        visit("points", self.points...);
        visit("whitener", self.whitener...);
        visit("values", self.values...);
    }
};

EVO_SHARED inline const double* observedPoint(const Posterior<View>& model, int observation)
{
    return &model.points[i64(observation) * model.dimensions];
}

EVO_SHARED inline Matern correlationOf(const Posterior<View>& model, const double* a, const double* b)
{
    double squaredDistance = 0;
    for (int axis = 0; axis < model.dimensions; ++axis)
        squaredDistance += (a[axis] - b[axis]) * (a[axis] - b[axis]) * model.relevances[axis];
    return Matern(squaredDistance);
}

}
