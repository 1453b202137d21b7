#pragma once

#include "gpu/core/portable.h"

#include <vector>

namespace evoscope {

/// CMA-ES over plain vectors, by ask and tell, with the default constants of Hansen's tutorial (2016). It runs on the
/// host.
struct Cma {
    /// An active update also shrinks the distribution along the steps of the worse half.
    enum class Update { Positive, Active };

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
    static Cma around(std::vector<double> centre, double sigma);

    /// A row for each sample. The same key gives the same ones.
    std::vector<double> ask(int count, u64 noiseKey) const;

    /// `ranking` lists the rows from the best down.
    void tell(const std::vector<double>& samples, const std::vector<int>& ranking, Update update);

    /// Whether its longest axis has shrunk below `finest`, or it has flattened or blown up beyond use.
    bool isSpent(double finest) const;

    bool hasDimensions(std::size_t count) const;
};

}
