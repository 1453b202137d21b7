#pragma once

#include "gpu/core/parameters.h"
#include "gpu/core/progress.h"
#include "gpu/core/text.h"

// The measures of how far a run has come, against which its scores are plotted and compared.
namespace evoscope {

enum class Against { Generations, Evaluations, Seconds, Episodes, Steps };

struct ProgressMeasure {
    const char* name; ///< As the command line knows it.
    const char* title;
    Column column;
};

/// By Against.
inline constexpr std::array progressMeasures = std::to_array<ProgressMeasure>({
    {"generations", "Generation", &Statistics::generation},
    {"evaluations", "Evaluations", &Statistics::evaluations},
    {"seconds", "Seconds", &Statistics::seconds},
    {"episodes", "Episodes", &Statistics::episodes},
    {"steps", "Steps", &Statistics::steps},
});

constexpr const ProgressMeasure& measureOf(Against against)
{
    return progressMeasures[int(against)];
}

/// Older run files hold no count of episodes, but it follows from the evaluations.
inline void deriveEpisodes(std::vector<Statistics>& rows, const Settings& settings)
{
    const double each = settings.contains("episodes") ? parseReal(settings.at("episodes")).value_or(NAN) : NAN;
    for (Statistics& row : rows)
        row.episodes = std::isnan(row.episodes) ? row.evaluations * each : row.episodes;
}

}
