#pragma once

#include "gpu/core/archive.h"
#include "gpu/search/noise.h"

#include <array>

namespace evoscope {

struct StrategyOptions {
    float sigma = 0.5f;
    float learningRate = 0.3f;
    float weightDecay = 0;
};

inline void requireEvenPopulation(int population)
{
    if (population % 2 != 0)
        throw SettingError("population", "population must be even for es, which samples in mirrored pairs.");
}

/// How samples have done. Higher is better, and what is not finite comes last.
struct RankedFitness {
    Span<float> fitness;
    Span<int> ranking;
};

template <class Memory>
struct AdamMoments {
    Array<Memory, float> first;
    Array<Memory, float> second;

    static void fields(auto visit, auto&... self)
    {
        visit("first", self.first...);
        visit("second", self.second...);
    }
};

inline namespace EVO_BACKEND {

/// The evolution strategy of Salimans and others (2017) over plain vectors, by ask and tell: mirrored samples, centred
/// ranks and Adam. It queues all its work on the device. It keeps two generations, so one may be begun again.
class EvolutionStrategy {
public:
    EvolutionStrategy(Stream& stream, int population, int dimensions, u64 seed);

    MirroredSamples ask(i64 generation, Span<float> centre, const StrategyOptions& options) const;

    /// Moves from the centre of `generation` to that of the next. `age` is 1 for a search's first generation.
    void tell(i64 generation, i64 age, RankedFitness results, Span<float> centre, Span<float> next,
              const StrategyOptions& options);

    /// What `generation` was asked with. A search that began in it has nothing yet.
    void save(Archive& archive, i64 generation, bool isNew) const;
    void load(const Archive& archive);

private:
    u64 noiseKey(i64 generation) const;

    Stream& m_stream;
    u64 m_seed;
    std::array<AdamMoments<Device>, 2> m_moments; ///< Of even and odd generations.
    DeviceArray<float> m_utilities;
    DeviceArray<float> m_gradient;
};

}
}
