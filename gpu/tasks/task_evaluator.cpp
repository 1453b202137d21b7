#include "gpu/tasks/task_evaluator.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"
#include "gpu/networks/dense/dense_policy.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/tasks/episode.h"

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

PlayKernel kernelFor(const TaskFacts& facts, const DenseShape& shape)
{
    constexpr int mostWeightsOfWarp = 512;
    if (shape.layers == 0)
        return facts.steps == 1 && facts.lanes == 0 ? PlayKernel::GraphInWarp : PlayKernel::Graph;
    return facts.lanes > 0                           ? PlayKernel::DenseInLanes
           : shape.fitsRegistersOf(16)               ? PlayKernel::TwoNarrowLayers
           : shape.fitsRegistersOf(32)               ? PlayKernel::TwoLayers
           : shape.weightCount() > mostWeightsOfWarp ? PlayKernel::Tiled
                                                     : PlayKernel::Dense;
}

/// A last test that must be qualified for is a launch of its own, after the others.
template <class Networks>
void TaskEvaluator::playInRounds(const Networks& networks, i64 scratchBytes, i64 rememberedValues, Episodes episodes)
{
    // Most runs never use up a slice, so the room for waiting episodes is found only after one has.
    DeviceArray<char>& parking = m_parking[episodes.isTest];
    episodes.parkingBytes = parkingBytesFor(m_facts.stateBytes, rememberedValues);
    const i64 needed = episodes.returns.size * episodes.parkingBytes;
    if (parking.size() < needed && episodes.slice.isResumed && m_facts.steps > longestUnbrokenEpisode) {
        parking = {};
        parking = {m_stream, needed};
    }
    episodes.parking = parking.size() >= needed ? parking.data() : nullptr;

    const auto playRound = [&](const Episodes& round) {
        launch({round.returns.size / (m_facts.steps == 1 ? round.count : 1), scratchBytes}, networks, round);
    };
    if (m_facts.hasQualifier && episodes.isTest && episodes.count > 1) {
        playRound(episodes.part(0, episodes.count - 1));
        episodes = episodes.part(episodes.count - 1, 1);
    }
    playRound(episodes);
}

void TaskEvaluator::play(const Genomes<View>& genomes, const Episodes& episodes)
{
    playInRounds(genomes, GraphPolicy::bytesFor(genomes.room), genomes.room.neurons, episodes);
}

void TaskEvaluator::play(const DenseNetworks& networks, const Episodes& episodes)
{
    const DenseShape& shape = networks.shape;
    playInRounds(networks, DensePolicy::bytesFor(shape), 1 + 2 * shape.widths[0] + shape.widths[1], episodes);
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
              .steps = facts.steps,
              .algorithm = facts.algorithm,
              .criteria = parseCriteria(facts.descriptors, facts.objectives)};
    if (task.algorithm.empty() && !task.criteria.objectives.empty())
        task.algorithm = "nsga2";
    if (std::isfinite(facts.solved))
        task.mark = facts.solved;
    task.isSolvable = task.mark || facts.hasJudge;
    for (const std::string& assignment : split(facts.settings, ' ')) {
        const std::size_t equals = assignment.find('=');
        if (equals != std::string::npos)
            task.defaults[task.algorithm.empty() ? "neat" : task.algorithm][assignment.substr(0, equals)] =
                assignment.substr(equals + 1);
        else if (!assignment.empty())
            throw InputError("a task's settings are KEY=VALUE, with spaces between, not " + inQuotes(assignment) + ".");
    }
    return task;
}

}
