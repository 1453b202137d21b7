#pragma once

#include "gpu/core/archive.h"

namespace evoscope {

struct DifferentialOptions {
    /// A trial starts from a random member (rand/1), or from its parent moved towards one of the best
    /// (current-to-pbest/1).
    enum class Mutation { Random, Greedy };

    Mutation mutation = Mutation::Random;
    float weight = 0.5f;
    float crossoverRate = 0.9f;
    bool adapts = true; ///< Each member then carries its own weight and rate, as in jDE (Brest and others, 2006).
};

struct DifferentialRates {
    static constexpr const char* layout = "f4,f4";

    float weight;
    float crossoverRate;
};

/// Rows in the unit cube, and what each costs. Lower is better.
struct CostedVectors {
    Span<double> coordinates;
    Span<i64> costs;
};

inline namespace EVO_BACKEND {

/// Differential evolution (Storn and Price, 1997) over plain vectors, by ask and tell. It queues all its work on the
/// device. Nothing changes until it is told, so a generation may be begun again.
class DifferentialEvolution {
public:
    static constexpr int smallestPopulation = 4;

    DifferentialEvolution(Stream& stream, int population, u64 seed);

    /// Spreads a new population evenly.
    void askAnew(i64 generation, Span<double> trials, const DifferentialOptions& options);

    /// Makes a trial for each member. `ranking` lists the members from the best down.
    void ask(i64 generation, Span<double> members, Span<int> ranking, Span<double> trials,
             const DifferentialOptions& options);

    /// Each trial replaces its member if it is no worse, or in a new population always.
    void tell(CostedVectors members, CostedVectors trials, bool isNew);

    void save(Archive& archive) const;
    void load(const Archive& archive);

private:
    Stream& m_stream;
    u64 m_seed;
    DeviceArray<DifferentialRates> m_rates;
    DeviceArray<DifferentialRates> m_trialRates;
};

}
}
