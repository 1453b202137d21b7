#pragma once

#include "gpu/core/archive.h"

namespace evoscope {

struct StepSize {
    static constexpr const char* layout = "f8,f8,i8";

    double next = 0;
    double last = 0; ///< That of the samples that were last told.
    i64 isSpent = 0; ///< The samples have shrunk to nothing, or have blown up.
};

/// A sample is mean + step size * normals * factor.
template <class Memory>
struct SearchDistribution {
    Array<Memory, float> mean;
    Array<Memory, float> factor;     ///< A row for each normal, or only the diagonal.
    Array<Memory, float> normalPath; ///< The recent moves of the mean, before the factor,
    Array<Memory, float> stepPath;   ///< and after it.
    Array<Memory, StepSize> stepSize;

    static void fields(auto visit, auto&... self)
    {
        visit("mean", self.mean...);
        visit("factor", self.factor...);
        visit("normal_path", self.normalPath...);
        visit("step_path", self.stepPath...);
        visit("step_size", self.stepSize...);
    }
};

/// The learning rates, which follow from the sizes.
struct AdaptationRates {
    float path;
    float pathWeight; ///< Of a move in a path, so that random moves leave its length as it is.
    float rankOne;
    float rankMu;
    double stepSize;
    double expectedNorm;
};

inline namespace EVO_BACKEND {

/// CMA-ES on the device, by ask and tell, in the form of Beyer and Sendhoff (2017). That adapts a factor of the
/// covariance, so it needs only products of matrices and no decomposition.
class MatrixAdaptation {
public:
    static constexpr int mostDimensionsInFull = 5000;

    enum class Shape { Full, Diagonal };

    /// A round distribution, with which a search begins.
    struct Start {
        Span<float> mean; ///< Empty if the search goes on.
        double stepSize = 0;
    };

    static double bytesNeeded(int population, int dimensions, Shape shape);
    static i64 factorSize(int dimensions, Shape shape)
    {
        return i64(dimensions) * (shape == Shape::Full ? dimensions : 1);
    }

    MatrixAdaptation(Stream& stream, int population, int dimensions, Shape shape);

    /// Fills in the samples. Only tell() changes the distribution, so until then a checkpoint has the old one.
    void ask(u64 noiseKey, const Start& start);

    /// With the arguments of ask(). `ranking` lists the samples from the best down.
    void tell(u64 noiseKey, const Start& start, Span<int> ranking);

    Span<float> samples() const { return view(m_samples); } ///< A row for each.
    Span<float> mean() const { return view(m_distribution.mean); }
    const StepSize* stepSize() const { return m_distribution.stepSize.data(); }

    void save(Archive& archive) const;

    /// It also reads the Cma that version 0.1 stored.
    void load(const Archive& archive);

private:
    Stream& m_stream;
    Shape m_shape;
    AdaptationRates m_rates{};
    SearchDistribution<Device> m_distribution;
    DeviceArray<float> m_weights; ///< Of the better half's ranks.
    DeviceArray<float> m_normals;
    DeviceArray<float> m_steps;
    DeviceArray<float> m_samples;
    DeviceArray<float> m_weightedSteps; ///< The weighted steps of the better half, and then the weighted path.
};

}
}
