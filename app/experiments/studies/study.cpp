#include "app/experiments/studies/study.h"

#include "app/experiments/sweeps/fairness.h"
#include "app/io/command_line.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <set>

namespace evoscope {

i64 Study::seedOf(int trial, int run) const
{
    return (seed % 1'000'000'000 * (mostTrials + 1) + trial + 1) * mostSeedsOfTrial + run;
}

Settings Study::settingsOf(const std::vector<double>& values) const
{
    Settings settings;
    for (std::size_t index = 0; index < values.size(); ++index)
        settings[space[index].name] = argumentOf(values[index]);
    return settings;
}

std::vector<std::string> Study::commandOf(const std::vector<double>& values) const
{
    return withValues(command, settingsOf(values));
}

std::string Study::commandText() const
{
    std::vector<std::string> words = command;
    for (std::string& word : words) {
        if (word.empty() || word.find_first_of(" \t\n'\";|&$") != std::string::npos)
            word = "'" + replaced(word, "'", R"('\'')") + "'";
    }
    return joined(words, " ");
}

Input Study::input() const
{
    return spec.input ? *spec.input : Input{std::string(programPrefix) + commandText(), formats::program, folder};
}

std::string Study::budgetWarning() const
{
    std::set<std::string> varied;
    for (const Dimension& range : space)
        varied.insert(range.name);
    return warningOfRules(stop, varied);
}

void Study::rescore()
{
    if (!spec.input)
        return;
    const bool countsEvaluations = wantsEvaluations && std::ranges::any_of(trials, &Trial::successes);
    if (objective != Objective::QdScore && objective != Objective::Hypervolume)
        objective = !countsEvaluations ? Objective::Best
                    : countsEpisodes   ? Objective::Episodes
                                       : Objective::Evaluations;
    maximizes = !countsEvaluations && runsMaximize;
    double slowest = 0;
    for (const Trial& trial : trials)
        slowest = std::max(slowest, trial.successes > 0 ? scoreOfRuns(trial) : 0);
    for (Trial& trial : trials) // A small budget is no merit in a trial that missed.
        trial.score =
            countsEvaluations && trial.successes == 0 ? greater(scoreOfRuns(trial), slowest) : scoreOfRuns(trial);
}

double Study::scoreOfRuns(const Trial& trial) const
{
    if (!trial.error.empty() || std::isnan(trial.meanBest))
        return NAN;
    const double cost = objective == Objective::Episodes ? trial.episodes : trial.evaluations;
    return scoresCost() ? cost / std::max<double>(trial.successes, 0.5) : trial.meanBest;
}

RunSpec Study::specOf(int trial) const
{
    RunSpec own = spec;
    own.settings = overridden(own.settings, settingsOf(trials[trial].values));
    own.settings["seed"] = std::to_string(seedOf(trial, 0));
    return own;
}

void requireSensible(const Study& study)
{
    if (study.space.empty() || study.space.size() > mostDimensions)
        throw InputError(fmt::format("Give from 1 to {} ranges, each with --vary NAME=LOW:HIGH.", mostDimensions));
    requireSensible(study.space);
    for (const Dimension& range : study.space) {
        if (!study.spec.input && joined(study.command, " ").find("{" + range.name + "}") == std::string::npos)
            throw InputError("No argument of the program holds {" + range.name + "}.");
    }
    const auto isBetween = [](i64 value, i64 low, i64 high) { return value >= low && value <= high; };
    const auto fits = [&](const Trial& trial) {
        return std::ranges::equal(trial.values, study.space, [](double value, const Dimension& range) {
            return value >= range.low && value <= range.high;
        });
    };
    requireSound(isBetween(study.wanted, 1, mostTrials) && isBetween(i64(study.trials.size()), 0, mostTrials) &&
                     isBetween(study.batch, 1, mostTrials) && isBetween(study.seeds, 1, mostSeedsOfTrial) &&
                     isBetween(study.freshSeeds, 0, mostSeedsOfTrial) && study.seed >= 0 &&
                     isBetween(study.winner, -1, i64(study.trials.size()) - 1) &&
                     std::ranges::all_of(study.trials, fits),
                 "the study");
}

}
