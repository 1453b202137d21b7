#pragma once

// Multi-point expected improvement, q-EI, by Monte Carlo (Wang, Clark, Liu and Frazier). With μ the posterior mean of
// the pending and the candidate points, L the Cholesky factor of their covariance, and z standard normals, it is the
// mean of max(0, best − min(μ + Lz)).

#include "gpu/tuning/posterior.h"
#include "gpu/tuning/search_space.h"

#include <memory>

namespace evoscope {

struct ImprovementOptions {
    static constexpr int mostPoints = 64; ///< Candidates of one batch and pending points together.

    int candidates = 1; ///< In a batch: q.
    std::vector<UnitPoint> pending;
    i64 samples = 1024;
    u64 seed = 0;

    /// Keeps an ascent moving where the estimate is flat. A candidate that wins no sample gets the gradient of the
    /// likeliest sample that would bring it down to the best. A batch that improves in no sample is worth minus the
    /// standard deviations by which its nearest candidate falls short.
    bool guidesLosers = false;
};

/// In the posterior's standardised values.
template <class Memory>
struct Improvements {
    Array<Memory, double> values;    ///< Of each batch.
    Array<Memory, double> gradients; ///< By batch, candidate and dimension.

    static void fields(auto visit, auto&... self)
    {
        visit("values", self.values...);
        visit("gradients", self.gradients...);
    }
};

/// Draws its normals once, for every batch of every call.
class ImprovementEstimator {
public:
    virtual ~ImprovementEstimator() = default;

    /// `batches` holds coordinates by batch, candidate and dimension.
    virtual Improvements<Host> estimate(const std::vector<double>& batches) = 0;

    /// By point, the pending ones first, and sample.
    virtual std::vector<double> normals() const = 0;
};

/// The stream must outlive it.
std::unique_ptr<ImprovementEstimator> estimatorOf(const Posterior<Host>& model, const ImprovementOptions& options,
                                                  Stream& stream);

}
