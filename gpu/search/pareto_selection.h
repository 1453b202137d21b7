#pragma once

#include "gpu/core/archive.h"
#include "gpu/search/fronts.h"
#include "gpu/search/variety.h"

namespace evoscope {

struct ParetoOptions {
    static constexpr int largestPopulation = 100'000;

    std::vector<NamedObjective> objectives; ///< With the reference point that the settings give.
    VarietyStall stall;

    void declare(Declarations& declare, int population);
};

struct FrontState {
    static constexpr const char* layout = "f8,f8,f8,i8,i8,i8,f4,f4,f4,f4,f4,f4,f4,f4,f8,i8";

    VarietyProgress progress;
    i64 size = 0;    ///< Of the first front.
    Costs reference; ///< Where none is given, the first generation that has a feasible member chooses it.

    // Records, which show progress also where the hypervolume does not.
    Costs ideal{{INFINITY, INFINITY, INFINITY, INFINITY}};
    double leastViolation = INFINITY;
    i64 padding = 0; ///< Costs are aligned to 16 bytes, and every byte is stored.
};

/// Those that were selected last, from the best down.
template <class Memory>
struct Survivors {
    Array<Memory, int> candidates; ///< Their places among the candidates.
    Array<Memory, Evaluated> results;
    Array<Memory, int> fronts; ///< Negative for one that is infeasible, or has failed.
    Array<Memory, FrontState> state;

    static void fields(auto visit, auto&... self)
    {
        visit("candidates", self.candidates...);
        visit("results", self.results...);
        visit("fronts", self.fronts...);
        visit("state", self.state...);
    }
};

inline namespace EVO_BACKEND {

/// The selection of NSGA-II (Deb and others, 2002), whatever the genomes are. Candidates rank by their front, and then
/// by their crowding distance in it. Infeasible ones follow, by their violation. It queues all its work on the device.
class ParetoSelection {
public:
    static double bytesNeeded(int candidates) { return FrontSorter::bytesNeeded(candidates) + 200.0 * candidates; }

    ParetoSelection(Stream& stream, const ParetoOptions& options, int mostCandidates, int survivors);

    /// For the caller to fill in. Of two that are equal, the earlier is preferred.
    Span<Evaluated> candidates() const { return view(m_candidates); }

    /// Among the first `count` candidates.
    void select(int count, i64 generation, VarietyStall stall);

    Survivors<View> survivors() const { return view(m_survivors); }
    VarietyProgress* progress() const { return &m_survivors.state.data()->progress; }

    /// Fills in the members and the variety, and returns each member's place among the survivors. If those are more
    /// than `most`, the members are a spread of the first front.
    std::vector<int> describe(Snapshot& snapshot, i64 most, bool maximize) const;

    void save(Archive& archive) const;
    void load(const Archive& archive);

private:
    Stream& m_stream;
    int m_objectives;
    Costs m_signs{};
    FrontSorter m_sorter;
    DeviceArray<Evaluated> m_candidates;
    DeviceArray<Costs> m_costs;
    DeviceArray<u32> m_keys;
    DeviceArray<int> m_ranking;
    DeviceArray<u8> m_isOnFront;
    DeviceArray<Costs> m_front;
    DeviceArray<double> m_volumes;
    Survivors<Device> m_survivors;
};

}
}
