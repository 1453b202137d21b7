#include "gpu/networks/family.h"

#include "gpu/core/backends.h"
#include "gpu/core/family.h"
#include "gpu/networks/grids.h"
#include "gpu/tasks/replay.h"

namespace evoscope {

EVO_ON_EACH_BACKEND(Algorithm neatAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm esAlgorithm())
EVO_ON_EACH_BACKEND(Algorithm cmaesAlgorithm())

namespace {

std::vector<Algorithm> networkAlgorithms(const DeviceInfo& device)
{
    return {EVO_FOR_DEVICE(device, neatAlgorithm)(), EVO_FOR_DEVICE(device, esAlgorithm)(),
            EVO_FOR_DEVICE(device, cmaesAlgorithm)()};
}

SnapshotDetails loadNetworkSnapshot(const Archive& archive, const Problem& problem)
{
    auto details = loadedOrDefault<NetworkSnapshot>(archive, snapshotPrefix);
    const int inputs = problem.as<Task>().inputCount();
    const int outputs = problem.as<Task>().outputCount();
    const auto isSpecies = [](const SpeciesSummary& species) { return species.id >= 0 && species.size > 0; };
    requireSound(details.network.isEmpty() || isSound(details.network, inputs, outputs), "a snapshot's network");
    requireSound(isSound(details.speciesChampions, inputs, outputs) &&
                     details.speciesChampions.size() == i64(details.species.size()) &&
                     std::ranges::all_of(details.species, isSpecies),
                 "a snapshot's species");
    return details;
}

Archive answerWithReplay(const Task& task, const Archive& question)
try {
    const auto network = loaded<Network>(question, "network");
    requireSound(isSound(network, task.inputCount(), task.outputCount()), "the network to replay");
    return archiveOf(task.replay(network, 1));
} catch (const TaskFailure&) {
    return {};
}

}

const Family& networkFamily()
{
    static const Family family{"networks", networkAlgorithms, loadNetworkSnapshot, networkGrids()};
    return family;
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
                    .algorithm = shared->algorithm,
                    .defaults = shared->defaults,
                    .longestEpisode = shared->steps};
    if (shared->replay)
        problem.answer = [shared](const Archive& question) { return answerWithReplay(*shared, question); };
    return problem;
}

}
