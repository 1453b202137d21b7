#pragma once

#include "gpu/core/common_options.h"
#include "gpu/core/evolution.h"
#include "gpu/functions/family.h"
#include "gpu/search/variety.h"

namespace evoscope {

/// When a search has stalled, and how often it then begins anew.
struct StallRules {
    int restarts = 0;
    int patience = 0;
    float tolerance = 1e-10f;

    void declare(Declarations& declare)
    {
        declare.group("Run", Change::Live);
        declare.integer("restarts", restarts, 0, 1'000'000,
                        "How often a search that has stalled begins anew before the run counts as converged.");
        declare.integer("patience", patience, 1, 1'000'000'000,
                        "A search has stalled after this many generations without a record.");
        declare.real("tolerance", tolerance, 0, 1,
                     "It has also stalled once its values differ by less than this share of their size.");
    }
};

struct FunctionRecords {
    static constexpr const char* layout = "f8,f8,i8,i8,i8,i8";

    FunctionValue champion{};
    i64 championCost = 0;
    i64 bestCost = 0; ///< These two are the records of the search under way.
    i64 medianCost = 0;
    i64 restarts = 0;
};

/// Points, with their values and the integer costs that rank them.
template <class Memory>
struct RatedPoints {
    Array<Memory, double> coordinates;
    Array<Memory, FunctionValue> values;
    Array<Memory, i64> costs;

    static void fields(auto visit, auto&... self)
    {
        visit("coordinates", self.coordinates...);
        visit("values", self.values...);
        visit("costs", self.costs...);
    }
};

/// What an algorithm has to say at the end of a generation.
struct GenerationEnd {
    StallRules stall;
    double stepSize = NAN;
    bool isElitist = false; ///< Its median improves in any case, so that is no record.
    bool isSpent = false;   ///< It cannot go on.
};

inline namespace EVO_BACKEND {

/// What the algorithms for functions share: evaluation, ranking, the champion, snapshots and checkpoints. An algorithm
/// writes trials, and those become members. Until then the last generation stays whole.
class FunctionEvolution : public Evolution {
public:
    static double bytesNeeded(const Function& function, int largestPopulation);
    double shareDone() override { return m_evaluator->shareDone(); }

protected:
    /// `fixedMembers` is the number that every generation leaves, or 0 if that varies.
    FunctionEvolution(const Problem& problem, int largestPopulation, std::unique_ptr<Stream> stream,
                      int fixedMembers = 0);

    int dimensions() const { return m_function->dimensions(); }
    RatedPoints<View> trials(int count) const { return firstOf(m_trials, count); }
    RatedPoints<View> members() const { return firstOf(m_members, m_size); }

    /// The members from the best down: the feasible ones by value, then the others by violation, and NaN last.
    Span<int> ranking() const { return view(m_ranking).slice(0, m_size); }
    Span<i64> rankedCosts() const { return view(m_rankedCosts).slice(0, m_size); }
    i64 restarts();

    /// The point that the search of this generation is to begin from; empty for a random one.
    std::vector<double> warmStartOf(i64 generation) const
    {
        return generation == 1 ? m_function->warmStart : std::vector<double>();
    }

    /// Gives the trials their values and costs, and fills in any `results`. Returns false if that needs another slice.
    bool evaluate(int count, const GenerationContext& context, Span<Evaluated> results = {});

    /// The trials become the members, whose number may so change.
    void acceptAll(int count);

    /// These trials become the members.
    void accept(Span<int> chosen);

    /// The members take the values of the trials that are no worse. The algorithm then moves the rest of each.
    void acceptValues(int count, bool isNew);

    void rank();
    void conclude(const GenerationContext& context, const GenerationEnd& end);

    Histogram histogram();

    /// Fills in the members, in both, and the histogram.
    virtual void describeMembers(Snapshot& snapshot, FunctionSnapshot& details, int mostMembers);
    virtual void describeDistribution(FunctionSnapshot& /*details*/) {}
    void save(Archive& archive) override;
    void load(const Archive& archive) override;

private:
    RatedPoints<View> firstOf(const RatedPoints<Device>& points, int count) const;
    void fillSnapshot(Snapshot& snapshot, int mostMembers) final;

    std::shared_ptr<const Function> m_function;
    std::unique_ptr<FunctionEvaluator> m_evaluator;
    DeviceArray<VariableBounds> m_bounds;
    RatedPoints<Device> m_trials;
    RatedPoints<Device> m_members;
    DeviceArray<int> m_ranking;
    DeviceArray<i64> m_rankedCosts;
    DeviceArray<double> m_champion;
    DeviceArray<FunctionRecords> m_records;
    DeviceArray<VarietyMeasures> m_measures;
    int m_fixedMembers;
    int m_size = 0;
};

}
}
