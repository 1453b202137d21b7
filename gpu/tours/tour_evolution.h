#pragma once

#include "gpu/core/algorithm.h"
#include "gpu/core/common_options.h"
#include "gpu/core/evolution.h"
#include "gpu/tours/family.h"
#include "gpu/tours/local_search.h"

namespace evoscope {

/// Wandering to near neighbours leaves local search far less to do than a random order does.
enum class FirstTours { Random, Wandering };

struct Records {
    static constexpr const char* layout = "i8,i8";

    Cost champion = 0;
    Cost population = 0; ///< Since the last restart.
};

template <class Memory>
struct Standings {
    Array<Memory, int> ranking; ///< Tours from the cheapest to the dearest.
    Array<Memory, Cost> costs;  ///< In that order.
    Array<Memory, int> champion;
    Array<Memory, Records> records;

    static void fields(auto visit, auto&... self)
    {
        visit("ranking", self.ranking...);
        visit("costs", self.costs...);
        visit("champion", self.champion...);
        visit("records", self.records...);
    }
};

inline namespace EVO_BACKEND {

/// What the algorithms for tours share: the first population, ranking, snapshots and checkpoints.
class TourEvolution : public Evolution {
public:
    static double bytesNeeded(const TourProblem& problem, int population, int breadth);
    static double checkpointBytes(const TourProblem& problem, int population);

    double shareDone() override { return isInitialising() ? double(m_scattered - 1) / m_options.population : 0; }

protected:
    TourEvolution(std::shared_ptr<const TourProblem> problem, CommonOptions options, int breadth, FirstTours firstTours,
                  std::unique_ptr<Stream> stream);

    const TourProblem& problem() const { return *m_problem; }
    CostModel<View> model() const { return view(m_model); }
    Tours<View> tours() const { return view(m_tours); }
    Standings<View> standings() const { return view(m_standings); }
    LocalSearch& search() { return m_search; }
    bool isInitialising() const { return m_scattered > 0; }

    /// Does a slice of making a new population, and returns whether it is complete and measured.
    bool initialise(i64 generation, Reach reach);

    void measureTours();
    void rankTours();

    void save(Archive& archive) override;
    void load(const Archive& archive) override;

private:
    void fillSnapshot(Snapshot& snapshot, int mostMembers) final;
    virtual std::vector<DisputedEdge> disputedEdges() { return {}; }
    void scatterTours(i64 generation);

    /// Those that exist: all, but for the first population, while it is being made.
    int tourCount() const
    {
        return progress().generation == 0 && isInitialising() ? m_scattered : m_options.population;
    }
    Tours<View> firstTours(int count) const;

    std::shared_ptr<const TourProblem> m_problem;
    CommonOptions m_options;
    FirstTours m_firstTours;
    CostModel<Device> m_model;
    Tours<Device> m_tours;
    Standings<Device> m_standings;
    LocalSearch m_search;
    int m_scattered = 0; ///< Of a new population, which is made a few tours at a time. 0 once it is complete.
};

/// The kinds of Changes.
enum TourChange { TourCrossover, EdgeExchange };

inline std::vector<ChangeName> tourChanges()
{
    return {{"crossover", "crossovers"}, {"edge exchanged", "edges exchanged"}};
}

/// Updates the champion from ranked tours, and returns the generation's statistics.
EVO_DEVICE inline Statistics summariseTours(const Block& team, const CostModel<View>& model, const Tours<View>& tours,
                                            const Standings<View>& standings, const BirthRecords& births,
                                            const GenerationContext& context)
{
    const int count = int(standings.costs.size);
    const Cost top = standings.costs[0];
    Records records = standings.records[0];
    for (const int index : team.share(context.isFirst ? count : 0))
        births.bear(context.generation, index);
    team.sync();
    if (context.generation == 1 || top < records.champion) {
        if (team.leads())
            births.crown(context.generation, standings.ranking[0], model.score(top));
        records.champion = top;
        copyTogether(team, tours.orders.row(standings.ranking[0], tours.nodes), standings.champion.data);
    }

    Cost wholes = 0; // The sum itself could overflow.
    Cost parts = 0;
    for (const int rank : team.share(count)) {
        wholes += (standings.costs[rank] - top) / count;
        parts += (standings.costs[rank] - top) % count;
    }
    wholes = team.sum(wholes);
    parts = team.sum(parts);

    team.sync();
    if (team.leads()) {
        if (context.isFirst || top < records.population) {
            records.population = top;
            context.noteImprovement();
        }
        standings.records[0] = records;
        context.progress->best = model.score(records.champion);
    }
    Statistics statistics = quantilesOf(count, [&](int rank) { return model.score(standings.costs[rank]); });
    statistics.mean = model.score(top + wholes) + model.sign * double(parts) / count / model.costsPerUnit;
    return statistics;
}

}
}
