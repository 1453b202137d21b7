#pragma once

#include "gpu/core/algorithm.h"
#include "gpu/core/archive.h"
#include "gpu/core/common_options.h"
#include "gpu/core/progress.h"
#include "gpu/core/snapshot.h"
#include "gpu/core/team.h"
#include "gpu/networks/family.h"
#include "gpu/search/variety.h"

namespace evoscope {

struct RestartOptions {
    int patience = 500;
    int restartAfter = 0;
};

/// What the algorithms for networks share.
struct EvaluationOptions {
    CommonOptions common;
    int episodes = 1;
    bool hasFixedEpisodes = false;
    RestartOptions restarts;
    Keeps keeps = Keeps::Champion; ///< The searches that keep more never restart.

    EvaluationOptions(const Task& task, int population)
        : common{.population = population, .mayFitDevice = task.body != nullptr}, episodes(task.episodes),
          hasFixedEpisodes(task.hasFixedEpisodes)
    {
    }

    void declare(Declarations& declare)
    {
        common.declare(declare);
        declare.integer("episodes", episodes, hasFixedEpisodes ? episodes : 1, hasFixedEpisodes ? episodes : 10'000,
                        keeps == Keeps::Elites && !hasFixedEpisodes
                            ? "Each network plays this many starts. The last of several gives its fresh score."
                            : "Fitness is the mean over this many starts.");
        if (keeps != Keeps::Champion)
            return;
        declare.group("Run", Change::Live);
        declare.integer("restart_after", restarts.restartAfter, 0, 1'000'000'000,
                        "A new population begins after this many generations without a record; 0 is never.");
        declare.integer("patience", restarts.patience, 1, 1'000'000'000,
                        "Generations without a record until convergence.");
    }
};

struct TestRecords {
    static constexpr const char* layout = "f4,i4,f4,f4,i8";

    Verdict latest{};
    float test = 0; ///< The population's records since the last restart.
    float training = 0;
    i64 championAt = 0; ///< The generation of the latest champion, or convergence.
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
            row.*trainingColumn = qualities[1].training;
            row.*validationColumn = qualities[1].validation;
        }
        return row;
    }
};

/// A member of a snapshot, and its place in the population.
struct Sampled {
    Member member;
    int index;
};

/// What a generation's training took.
struct Effort {
    int episodes;    ///< Of each network.
    Span<i64> steps; ///< Of each network; empty if every episode has one step.
};

EVO_SHARED inline bool isFinite(double value)
{
    return fabs(value) < INFINITY;
}

inline namespace EVO_BACKEND {

/// Trains a population on each generation's own starts, and tests a contender on starts that are never trained on.
class Evaluation {
public:
    static double bytesNeeded(const EvaluationOptions& options);

    /// Graphs have no `shape`.
    Evaluation(const Task& task, const EvaluationOptions& options, Stream& stream, const DenseShape& shape = {});

    /// Those of the generation before stay whole while this one is played.
    Scores<View> scores(i64 generation) const;
    Effort effort() const { return {m_episodes, view(m_steps)}; }

    /// Fills in the fitness and the ranking.
    void train(const auto& networks, const GenerationContext& context)
    {
        m_evaluator->play(networks, trainingEpisodes(context));
        rank(context.generation);
    }

    /// Fills in the latest verdict, for the network whose index is at `contender`.
    void test(const auto& networks, const int* contender, const GenerationContext& context)
    {
        if (contender && m_testsRepeatTraining)
            recallReturns(contender);
        else
            m_evaluator->play(networks, testEpisodes(contender, context));
        judge(context.generation);
    }

    /// Both at once, for a contender that does not depend on the training.
    void trainAndTest(const DenseNetworks& networks, const DenseNetworks& contender, const GenerationContext& context);

    /// Fills in each network's means over its latest training. Its last `freshEpisodes` count only for the fresh score.
    void report(Span<Evaluated> results, int freshEpisodes = 0);

    /// Of that attempt's training.
    double shareDone(u32 attempt);

    Histogram histogram(i64 generation);
    DeviceArray<Sampled> sample(i64 generation, int count, int spareRoom = 0);
    void save(Archive& archive, i64 generation);
    void load(const Archive& archive);

private:
    Episodes trainingEpisodes(const GenerationContext& context) const;
    Episodes testEpisodes(const int* contender, const GenerationContext& context) const;
    void rank(i64 generation);
    void judge(i64 generation);
    void recallReturns(const int* contender);

    Stream& m_stream;
    std::unique_ptr<Evaluator> m_evaluator;
    u64 m_seed;
    u64 m_testKey;
    bool m_testsRepeatTraining;
    int m_episodes;
    int m_longestEpisode;
    DeviceArray<EpisodeMark> m_marks;
    DeviceArray<EpisodeMark> m_testMarks;
    DeviceArray<i64> m_steps;
    DeviceArray<float> m_returns;
    DeviceArray<float> m_testReturns;
    DeviceArray<VarietyMeasures> m_measures;
    DeviceArray<u32> m_keys;
    Scores<Device> m_scores; ///< With the fitness and the ranking of an even generation, and then of an odd one.
};

/// The statistics that all algorithms for networks have. The whole team calls it.
EVO_DEVICE inline Statistics summarise(const Block& team, const Scores<View>& scores, Effort effort,
                                       const GenerationContext& context)
{
    i64 steps = 0;
    for (const int network : team.share(int(effort.steps.size)))
        steps += effort.steps[network];
    steps = team.sum(steps);
    if (!team.leads())
        return {};
    Statistics statistics = scores.statistics();
    statistics.episodes = double(context.progress->evaluations + scores.fitness.size) * effort.episodes;
    statistics.steps = double(effort.steps.size > 0 ? steps : scores.fitness.size * effort.episodes);
    return statistics;
}

EVO_DEVICE inline double meanOfFinite(const Block& team, Span<float> fitness)
{
    double sum = 0;
    int finite = 0;
    for (const int index : team.share(int(fitness.size))) {
        sum += isFinite(fitness[index]) ? fitness[index] : 0;
        finite += isFinite(fitness[index]);
    }
    sum = team.sum(sum);
    return sum / team.sum(finite);
}

/// Weighs the latest verdict, and returns whether its contender is the new champion. The whole team calls it.
EVO_DEVICE inline bool updateChampion(const Block& team, const Scores<View>& scores, const GenerationContext& context)
{
    bool isChampion = false;
    if (team.leads()) {
        TestRecords& records = scores.records[0];
        Progress& progress = *context.progress;
        const Verdict verdict = records.latest;
        const float test = isFinite(verdict.score) ? verdict.score : -INFINITY;
        const float training = isFinite(scores(0)) ? float(scores(0)) : -INFINITY;
        if (context.isFirst || test > records.test || training > records.training)
            context.noteImprovement();
        records.test = context.isFirst ? test : greater(test, records.test);
        records.training = context.isFirst ? training : greater(training, records.training);

        const bool bySolving = verdict.solved != progress.solved; // A solution outranks any score that is none.
        isChampion = !isFinite(progress.best) || (bySolving ? verdict.solved != 0 : test > progress.best);
        if (isChampion) {
            records.championAt = context.generation;
            progress.best = verdict.score;
            progress.solved = verdict.solved;
            if (scores.qualities.size > 0)
                scores.qualities[1] = scores.qualities[0];
        }
    }
    return team.broadcast(int(isChampion));
}

/// A stalled population restarts, until restarts too have long brought no new champion. One lane calls it.
EVO_DEVICE inline PopulationStatus populationStatus(const Scores<View>& scores, const GenerationContext& context,
                                                    RestartOptions restarts)
{
    const int allowed =
        restarts.restartAfter > 0 ? lesser(restarts.restartAfter, restarts.patience) : restarts.patience;
    i64& championAt = scores.records[0].championAt;
    if (context.stalledFor() < allowed)
        return PopulationStatus::Evolving;
    if (context.generation - restarts.patience < championAt)
        return PopulationStatus::Restarting;
    championAt = context.generation;
    return PopulationStatus::Converged;
}

}
}
