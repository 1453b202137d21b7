#pragma once

#include "gpu/core/portable.h"

#include <vector>

namespace evoscope {

/// The constants that both forms of CMA-ES take from Hansen's tutorial (2016).
struct CmaSelection {
    CmaSelection(i64 dimensions, i64 samples);

    std::vector<double> weights; ///< Of the better half's ranks.
    double mu;                   ///< The effective number of parents.
    double cSigma;
    double damping;
    double expectedNorm;
};

/// CMA-ES in double precision on the host, by ask and tell. Its update is active: it also shrinks the distribution
/// along the steps of the worse half. The learning rates are those of Akimoto and Hansen (2020). It
/// samples through a Cholesky factor (Krause and others, 2016), which costs far less than eigenvectors do.
struct Cma {
    i64 age = 0;
    double sigma = 0;
    std::vector<double> mean;
    std::vector<double> sigmaPath;
    std::vector<double> covariancePath;
    std::vector<double> covariance;
    std::vector<double> axes;    ///< The columns of the covariance's factor, as last computed, each over its diagonal.
    std::vector<double> lengths; ///< That diagonal.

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

    /// For one that has been loaded. Version 0.1 stored eigenvectors as its axes.
    void upgrade();

    /// A row for each sample. The same key gives the same ones.
    std::vector<double> ask(int count, u64 noiseKey) const;

    /// `ranking` lists the rows from the best down.
    void tell(const std::vector<double>& samples, const std::vector<int>& ranking);

    /// For samples that were clipped to the unit cube and then ranked: each falls back by how far outside it lay.
    /// Mirroring them instead would surround the minimum with false copies.
    std::vector<int> rankedInUnitCube(const std::vector<double>& samples, std::vector<int> ranking) const;

    /// Whether its longest axis has shrunk below `finest`, or it has flattened or blown up beyond use.
    bool isSpent(double finest) const;

    bool hasDimensions(std::size_t count) const;
};

}
