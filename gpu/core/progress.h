#pragma once

#include "gpu/core/gate.h"

#include <array>
#include <vector>

namespace evoscope {

/// One row of a run's history. Scores are in the problem's own units; NaN marks what does not apply.
struct Statistics {
    double generation = 0; ///< The first population is generation 1.
    double evaluations = 0;
    double seconds = 0;
    double best = NAN; ///< The champion's score: the best of the whole run so far.
    double mean = NAN;
    double top = NAN;  ///< The best of this generation.
    double top5 = NAN; ///< The score that 5% of this generation beat.
    double top25 = NAN;
    double median = NAN;
    double top75 = NAN;
    double top95 = NAN;
    double diversity = NAN; ///< Its algorithm says what this measures,
    double own1 = NAN;      ///< and what these four hold.
    double own2 = NAN;
    double own3 = NAN;
    double own4 = NAN;
    double episodes = NAN; ///< Totals, of training only. A row of a table is an episode of one step.
    double steps = NAN;
};

using Column = double Statistics::*;

struct NamedColumn {
    const char* name;
    Column member;
};

inline constexpr std::array statisticsColumns = std::to_array<NamedColumn>({
    {"generation", &Statistics::generation},
    {"evaluations", &Statistics::evaluations},
    {"seconds", &Statistics::seconds},
    {"best", &Statistics::best},
    {"mean", &Statistics::mean},
    {"top", &Statistics::top},
    {"top5", &Statistics::top5},
    {"top25", &Statistics::top25},
    {"median", &Statistics::median},
    {"top75", &Statistics::top75},
    {"top95", &Statistics::top95},
    {"diversity", &Statistics::diversity},
    {"", &Statistics::own1},
    {"", &Statistics::own2},
    {"", &Statistics::own3},
    {"", &Statistics::own4},
    {"episodes", &Statistics::episodes},
    {"steps", &Statistics::steps},
});

/// All the columns, with the names that an algorithm gives to its own.
inline auto columnsWith(const std::vector<NamedColumn>& own)
{
    auto columns = statisticsColumns;
    for (NamedColumn& column : columns) {
        for (const NamedColumn& named : own)
            column.name = named.member == column.member ? named.name : column.name;
    }
    return columns;
}

/// Fills in the quantiles of `count` members from `scoreAt(rank)`, where rank 0 is the best.
template <class ScoreAt>
EVO_SHARED Statistics quantilesOf(int count, ScoreAt scoreAt)
{
    const auto at = [&](int percent) { return scoreAt(int((i64(count - 1) * percent + 50) / 100)); };
    return {.top = at(0), .top5 = at(5), .top25 = at(25), .median = at(50), .top75 = at(75), .top95 = at(95)};
}

/// After either of the last two, the next generation is a new population. Only convergence may end a run.
enum class PopulationStatus { Evolving, Converged, Restarting };

/// Where a run stands. The device keeps it, and the host reads it after each batch.
struct Progress {
    static constexpr const char* layout = "i8,i8,i8,i8,f8,i4,i4";

    i64 generation = 0;
    i64 evaluations = 0;
    i64 bornAt = 1;     ///< The generation in which this population started; a restart moves it.
    i64 improvedAt = 0; ///< The last generation in which this population beat its own record.
    double best = NAN;
    int solved = 0;
    PopulationStatus status = PopulationStatus::Evolving;
};

/// Where a search stands that keeps many answers.
struct VarietyProgress {
    double extent = 0;    ///< The share of an archive's cells that are filled, or the size of a front.
    double indicator = 0; ///< The QD score, or the hypervolume.
    double record = 0;
    i64 improvedAt = 0;
    i64 hasStalled = 0;

    bool isSound() const { return improvedAt >= 0 && improvedAt < i64(1) << 60; }
};

// Such a search's own columns of the history.
inline constexpr Column extentColumn = &Statistics::own1;
inline constexpr Column indicatorColumn = &Statistics::own2;

struct Target {
    enum class Kind { None, Solved, Score };

    Kind kind = Kind::Solved; ///< A problem without a mark of its own is never solved.
    double score = 0;

    EVO_SHARED bool isReached(const Progress& progress, bool maximize) const
    {
        if (kind == Kind::Score)
            return maximize ? progress.best >= score : progress.best <= score;
        return kind == Kind::Solved && progress.solved;
    }
};

/// What the last kernel of a generation writes to.
struct GenerationContext {
    i64 generation;
    bool isFirst; ///< Whether this generation is a new population.
    bool maximize;
    Target target;
    Progress* progress;
    Statistics* row;
    TimeSlice slice;
    const VarietyProgress* variety = nullptr; ///< If set, it decides about convergence, and nothing restarts.

    GenerationContext with(const VarietyProgress* own) const
    {
        GenerationContext context = *this;
        context.variety = own;
        return context;
    }

    EVO_SHARED void noteImprovement() const { progress->improvedAt = generation; }
    EVO_SHARED i64 stalledFor() const { return generation - progress->improvedAt; }

    /// Skips the rest of the batch, so that the host can step in.
    EVO_SHARED void halt() const { slice.gate->isClosed = 1; }

    /// Ends the generation. One lane calls it, after `progress` has the champion's score. The `steps` of
    /// `statistics` are this generation's alone.
    EVO_SHARED void record(Statistics statistics, i64 evaluations, PopulationStatus status) const
    {
        if (variety) {
            statistics.*extentColumn = variety->extent;
            statistics.*indicatorColumn = variety->indicator;
            status = variety->hasStalled ? PopulationStatus::Converged : PopulationStatus::Evolving;
        }
        progress->generation = generation;
        progress->evaluations += evaluations;
        progress->status = status;
        if (isFirst)
            progress->bornAt = generation;
        statistics.generation = double(generation);
        statistics.evaluations = double(progress->evaluations);
        statistics.best = progress->best;
        *row = statistics;
        if (status != PopulationStatus::Evolving || target.isReached(*progress, maximize))
            halt();
    }
};

}
