#include "gpu/tasks/task_evaluator.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"
#include "gpu/networks/dense/dense_policy.h"
#include "gpu/networks/graph_policy.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

void requireCount(const char* what, i64 count, int most)
{
    if (count < 1 || count > most)
        throw InputError(fmt::format("a task's {} must number from 1 to {}, not {}.", what, most, count));
}

std::vector<std::string> namesIn(const char* list, const char* what)
{
    requireCount(what, *list ? countNames(list) : 0, TaskFacts::mostValues);
    std::vector<std::string> names = split(list, ',');
    names.resize(countNames(list));
    return names;
}

}

/// A last test that must be qualified for is a launch of its own, after the others.
template <class Networks>
void TaskEvaluator::playInRounds(const Networks& networks, i64 scratchBytes, Episodes episodes)
{
    const auto playRound = [&](const Episodes& round) {
        launch({round.returns.size / (m_isOneStep ? round.count : 1), scratchBytes}, networks, round);
    };
    if (m_hasQualifier && episodes.isTest && episodes.count > 1) {
        Episodes earlier = episodes;
        earlier.returns.size = --earlier.count;
        playRound(earlier);
        episodes = {episodes.key, 1, true, episodes.only, episodes.returns.slice(earlier.count, 1), earlier.count};
    }
    playRound(episodes);
}

void TaskEvaluator::play(const Genomes<View>& genomes, const Episodes& episodes)
{
    playInRounds(genomes, GraphPolicy::bytesFor(genomes.room), episodes);
}

void TaskEvaluator::play(const DenseNetworks& networks, const Episodes& episodes)
{
    playInRounds(networks, DensePolicy::bytesFor(networks.shape), episodes);
}

Task taskOf(const std::string& name, const TaskFacts& facts)
{
    requireCount("steps", facts.steps, TaskFacts::mostSteps);
    requireCount("episodes", facts.episodes, 10'000);
    requireCount("test episodes", facts.testEpisodes, 100'000);
    Task task{.name = name,
              .summary = facts.summary,
              .inputs = namesIn(facts.inputs, "inputs"),
              .outputs = namesIn(facts.outputs, "outputs"),
              .episodes = facts.episodes,
              .hasFixedEpisodes = facts.cases > 0,
              .testEpisodes = facts.testEpisodes,
              .algorithm = facts.algorithm};
    if (std::isfinite(facts.solved))
        task.mark = facts.solved;
    task.isSolvable = task.mark || facts.hasJudge;
    for (const std::string& assignment : split(facts.settings, ' ')) {
        const std::size_t equals = assignment.find('=');
        if (equals != std::string::npos)
            task.defaults[*facts.algorithm ? facts.algorithm : "neat"][assignment.substr(0, equals)] =
                assignment.substr(equals + 1);
        else if (!assignment.empty())
            throw InputError("a task's settings are KEY=VALUE, with spaces between, not " + inQuotes(assignment) + ".");
    }
    return task;
}

}
