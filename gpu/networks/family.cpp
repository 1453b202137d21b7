#include "gpu/networks/family.h"

#include "gpu/core/backends.h"
#include "gpu/core/family.h"
#include "gpu/networks/grids.h"
#include "gpu/tasks/crowd.h"
#include "gpu/tasks/replay.h"

#include <bit>
#include <numeric>

namespace evoscope {

EVO_ON_EACH_BACKEND(Algorithm neatAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm esAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm cmaesAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm denseElitesAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm graphNsgaAlgorithm())

namespace {

std::vector<Algorithm> networkAlgorithms(const DeviceInfo& device)
{
    return {EVO_FOR_DEVICE(device, neatAlgorithm)(), EVO_FOR_DEVICE(device, esAlgorithm)(),
            EVO_FOR_DEVICE(device, cmaesAlgorithm)(), EVO_FOR_DEVICE(device, denseElitesAlgorithm)(),
            EVO_FOR_DEVICE(device, graphNsgaAlgorithm)()};
}

SnapshotDetails loadNetworkSnapshot(const Archive& archive, const Problem& problem, std::vector<Member>& members)
{
    auto details = loadedOrDefault<NetworkSnapshot>(archive, snapshotPrefix);
    requireSound(details, problem.as<Task>());
    if (members.empty()) {
        std::vector<int> slots(details.species.size());
        std::iota(slots.begin(), slots.end(), 0);
        std::ranges::stable_sort(slots, std::greater(),
                                 [&](int slot) { return std::fmax(details.species[slot].top, -INFINITY); });
        for (const int slot : slots) {
            members.push_back({.score = details.species[slot].top, .group = details.species[slot].id});
            details.graphs.append(details.speciesChampions[slot]);
        }
    }
    requireSound(std::ssize(members) == details.memberCount(), "a snapshot's members");
    return details;
}

SnapshotDetails detailsOfNetwork(const Snapshot& snapshot, int member)
{
    return NetworkSnapshot{snapshot.as<NetworkSnapshot>().member(member)};
}

Traits traitsOfNetwork(const Snapshot& snapshot, int member)
{
    const auto& details = snapshot.as<NetworkSnapshot>();
    Traits traits;
    if (details.network.isDense()) { // A spread of the weights stands for them all.
        const auto weights = std::ssize(details.network.weights);
        for (int trait = 0; trait < std::min<i64>(Traits::count, weights); ++trait)
            traits.values[trait] =
                details.weight(member, int(trait * std::max<i64>(weights, Traits::count) / Traits::count));
        return traits;
    }
    for (const Connection& link : details.graphs[member].connections) {
        traits.add(link.innovation(), 1);
        traits.add(~link.innovation(), link.enabled ? link.weight / (2 + std::abs(link.weight)) : 0);
    }
    return traits;
}

Archive answerWithEpisodes(const Task& task, const Archive& question)
try {
    if (isCrowdQuestion(question))
        return answerWithCrowd(task, question);
    const auto network = loaded<Network>(question, "network");
    requireSound(isSound(network, task.inputCount(), task.outputCount()), "the network to replay");
    return archiveOf(task.replay(network, 1));
} catch (const TaskFailure&) {
    return {};
}

}

float NetworkSnapshot::weight(int member, int index) const
{
    if (dense.sigma == 0)
        return dense.weights[member * network.weights.size() + index];
    return MirroredSamples{view(dense.weights), dense.sigma, dense.noiseKey}.at(dense.numbers[member], index);
}

Network NetworkSnapshot::member(int index) const
{
    if (!network.isDense())
        return graphs.network(index);
    Network chosen = network;
    for (int place = 0; float& value : chosen.weights)
        value = weight(index, place++);
    chosen.inputMeans = dense.inputMeans;
    chosen.inputScales = dense.inputScales;
    return chosen;
}

void requireSound(const NetworkSnapshot& details, const Task& task)
{
    const int inputs = task.inputCount();
    const int outputs = task.outputCount();
    const Network& network = details.network;
    const DenseSample& dense = details.dense;
    const auto isSpecies = [](const SpeciesSummary& species) { return species.id >= 0 && species.size > 0; };
    requireSound(network.isEmpty() || isSound(network, inputs, outputs), "a snapshot's network");
    requireSound(isSound(details.speciesChampions, inputs, outputs) &&
                     details.speciesChampions.size() == std::ssize(details.species) &&
                     std::ranges::all_of(details.species, isSpecies) &&
                     (details.speciesLives.empty() || details.speciesLives.size() == details.species.size()),
                 "a snapshot's species");
    requireSound(isSound(details.graphs, inputs, outputs), "a snapshot's members");
    requireSound(dense.numbers.empty() ||
                     (dense.weights.size() == network.weights.size() * (dense.sigma == 0 ? dense.numbers.size() : 1) &&
                      dense.inputMeans.size() == network.inputMeans.size() &&
                      dense.inputScales.size() == network.inputMeans.size()),
                 "a snapshot's members");
}

const Family& networkFamily()
{
    static const Family family{"networks",       networkAlgorithms, loadNetworkSnapshot,
                               detailsOfNetwork, traitsOfNetwork,   networkGrids()};
    return family;
}

Settings fitPopulationOfBodies(const Problem& problem, Settings settings, const DeviceInfo& device)
{
    const auto population = settings.find("population");
    if (population == settings.end() || population->second != "0")
        return settings;
    constexpr unsigned threadsOfProcessor = 256;                   // Each has the most registers that a thread can.
    const int lanes = std::max(problem.as<Task>().lanesOfBody, 2); // More members would teach no more.
    population->second =
        std::to_string(device.isGpu() ? std::bit_floor(threadsOfProcessor * device.processors - 1) / lanes : 64);
    return settings;
}

Criteria criteriaOf(const Task& task)
{
    Criteria criteria = task.criteria;
    if (criteria.objectives.empty())
        criteria.objectives = {{"fitness", true, criteria.floor},
                               {"connections", false, 2.0 * task.inputCount() * task.outputCount() + 50}};
    return criteria;
}

Problem problemOf(std::string name, Task task)
{
    const auto shared = std::make_shared<const Task>(std::move(task));
    Problem problem{.name = std::move(name),
                    .family = &networkFamily(),
                    .data = shared,
                    .objective = {.maximizes = true,
                                  .title = "Fitness",
                                  .goal = shared->mark,
                                  .goalTitle = "Solved",
                                  .isSolvable = shared->isSolvable,
                                  .isTested = !shared->hasFixedEpisodes},
                    .criteria = criteriaOf(*shared),
                    .algorithm = shared->algorithm,
                    .defaults = shared->defaults,
                    .longestEpisode = shared->steps};
    if (shared->replay)
        problem.answer = [shared](const Archive& question) { return answerWithEpisodes(*shared, question); };
    return problem;
}

}
