#pragma once

#include "gpu/core/portable.h"

#include <vector>

namespace evoscope {

/// The search distribution of CMA-ES, with the default constants of Hansen's tutorial (2016).
struct Cma {
    i64 age = 0;
    double sigma = 0;
    std::vector<double> mean;
    std::vector<double> sigmaPath;
    std::vector<double> covariancePath;
    std::vector<double> covariance;
    std::vector<double> axes;    ///< The covariance's eigenvectors, as last computed.
    std::vector<double> lengths; ///< The roots of its eigenvalues.

    static void fields(auto visit, auto&... self)
    {
        visit("age", self.age...);
        visit("sigma", self.sigma...);
        visit("mean", self.mean...);
        visit("sigma_path", self.sigmaPath...);
        visit("covariance_path", self.covariancePath...);
        visit("covariance", self.covariance...);
        visit("axes", self.axes...);
        visit("lengths", self.lengths...);
    }

    /// A round distribution around `centre`.
    static Cma around(const std::vector<float>& centre, double sigma);

    /// A row for each sample.
    std::vector<float> sample(int count, u64 noiseKey) const;

    /// `ranking` lists the rows from the fittest down.
    void learn(const std::vector<float>& samples, const std::vector<int>& ranking);

    /// Whether it has shrunk, flattened or blown up beyond use.
    bool isSpent() const;

    bool hasDimensions(std::size_t count) const;
};

}
