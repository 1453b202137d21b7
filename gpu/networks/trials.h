#pragma once

#include "gpu/core/archive.h"
#include "gpu/core/common_options.h"
#include "gpu/core/progress.h"
#include "gpu/core/team.h"
#include "gpu/networks/evaluator.h"
#include "gpu/snapshot.h"

namespace evoscope {

struct Endurance {
    int patience = 500;
    int restartAfter = 0;
};

/// What the algorithms for networks share.
struct TrialOptions {
    CommonOptions common;
    int episodes = 1;
    bool hasFixedEpisodes = false;
    Endurance endurance;

    TrialOptions(const Task& task, int population)
        : common{.population = population}, episodes(task.episodes), hasFixedEpisodes(task.hasFixedEpisodes)
    {
    }

    void declare(Declarations& declare)
    {
        common.declare(declare);
        declare.integer("episodes", episodes, hasFixedEpisodes ? episodes : 1, hasFixedEpisodes ? episodes : 10'000,
                        "Fitness is the mean over this many starts.");
        declare.group("Run", Change::Live);
        declare.integer("restart_after", endurance.restartAfter, 0, 1'000'000'000,
                        "A new population begins after this many generations without a record; 0 is never.");
        declare.integer("patience", endurance.patience, 1, 1'000'000'000,
                        "Generations without a record until convergence.");
    }
};

struct TestRecords {
    static constexpr const char* layout = "f4,i4,f4,f4,i8";

    Verdict latest{};
    float test = 0; ///< The population's records since the last restart.
    float training = 0;
    i64 crownedAt = 0; ///< The generation of the latest champion, or convergence.
};

template <class Memory>
struct Scores {
    Array<Memory, float> fitness;
    Array<Memory, int> ranking; ///< From the fittest down; a fitness that is not finite comes last.
    Array<Memory, TestRecords> records;
    Array<Memory, Quality> qualities; ///< For a table: the latest contender's, then the champion's.

    static void fields(auto visit, auto&... self)
    {
        visit("fitness", self.fitness...);
        visit("ranking", self.ranking...);
        visit("records", self.records...);
        visit("qualities", self.qualities...);
    }

    EVO_SHARED double operator()(int rank) const { return fitness[ranking[rank]]; }

    EVO_SHARED Statistics statistics() const
    {
        Statistics row = quantilesOf(int(fitness.size), *this);
        if (qualities.size > 0) {
            row.training = qualities[1].training;
            row.validation = qualities[1].validation;
        }
        return row;
    }
};

EVO_SHARED inline bool isFinite(double value)
{
    return fabs(value) < INFINITY;
}

inline namespace EVO_BACKEND {

/// Trains a population on each generation's own starts, and tests a contender on starts that are never trained on.
class Trials {
public:
    static double bytesNeeded(const TrialOptions& options);

    Trials(const Task& task, const TrialOptions& options, Stream& stream);

    Scores<View> scores() const { return view(m_scores); }

    /// Fills in the fitness and the ranking.
    void train(const auto& networks, i64 generation)
    {
        m_evaluator->play(networks, trainingEpisodes(generation));
        rank();
    }

    /// Fills in the latest verdict, for the network whose index is at `contender`.
    void test(const auto& networks, const int* contender)
    {
        if (contender && m_testsRepeatTraining)
            recallReturns(contender);
        else
            m_evaluator->play(networks,
                              Episodes{m_testKey, int(m_testReturns.size()), true, contender, view(m_testReturns)});
        m_evaluator->judge(view(m_testReturns), &m_scores.records.data()->latest);
        m_evaluator->measure(view(m_testReturns), m_scores.qualities.data());
    }

    Histogram histogram();
    void save(Archive& archive);
    void load(const Archive& archive);

private:
    Episodes trainingEpisodes(i64 generation) const;
    void rank();
    void recallReturns(const int* contender);

    Stream& m_stream;
    std::unique_ptr<Evaluator> m_evaluator;
    u64 m_seed;
    u64 m_testKey;
    bool m_testsRepeatTraining;
    DeviceArray<float> m_returns;
    DeviceArray<float> m_testReturns;
    DeviceArray<u32> m_keys;
    Scores<Device> m_scores;
};

/// Weighs the latest verdict, and returns whether its contender is the new champion. The whole team calls it.
EVO_DEVICE inline bool crown(const Block& team, const Scores<View>& scores, const Ledger& ledger)
{
    bool isChampion = false;
    if (team.leads()) {
        TestRecords& records = scores.records[0];
        Progress& progress = *ledger.progress;
        const Verdict verdict = records.latest;
        const float test = isFinite(verdict.score) ? verdict.score : -INFINITY;
        const float training = isFinite(scores(0)) ? float(scores(0)) : -INFINITY;
        if (ledger.isFirst || test > records.test || training > records.training)
            ledger.noteImprovement();
        records.test = ledger.isFirst ? test : greater(test, records.test);
        records.training = ledger.isFirst ? training : greater(training, records.training);

        const bool bySolving = verdict.solved != progress.solved; // A solution outranks any score that is none.
        isChampion = !isFinite(progress.best) || (bySolving ? verdict.solved != 0 : test > progress.best);
        if (isChampion) {
            records.crownedAt = ledger.generation;
            progress.best = verdict.score;
            progress.solved = verdict.solved;
            if (scores.qualities.size > 0)
                scores.qualities[1] = scores.qualities[0];
        }
    }
    return team.broadcast(int(isChampion));
}

/// A stalled population restarts, until restarts too have long brought no new champion. One lane calls it.
EVO_DEVICE inline Fate fateOf(const Scores<View>& scores, const Ledger& ledger, Endurance endurance)
{
    const int allowed =
        endurance.restartAfter > 0 ? lesser(endurance.restartAfter, endurance.patience) : endurance.patience;
    i64& crownedAt = scores.records[0].crownedAt;
    if (ledger.stalledFor() < allowed)
        return Fate::Evolving;
    if (ledger.generation - endurance.patience < crownedAt)
        return Fate::Restarting;
    crownedAt = ledger.generation;
    return Fate::Converged;
}

}
}
