#include "app/session/run_data.h"

#include "app/runs/stop.h"
#include "gpu/algorithms.h"
#include "gpu/tasks/replay.h"
#include "ui/against.h"

namespace evoscope {
namespace {

/// Replays a network, unless it is the one that was replayed last.
struct Replayer {
    std::shared_ptr<const Task> task;
    Archive replayed;
    std::shared_ptr<const Replay> replay;

    std::shared_ptr<const Replay> operator()(const Network& network)
    {
        Archive wanted;
        store(wanted, "network", network);
        if (wanted != replayed) {
            try {
                replay = std::make_shared<Replay>(task->replay(network, 1));
            } catch (const TaskFailure&) {
                replay = nullptr;
            }
            replayed = std::move(wanted);
        }
        return replay;
    }
};

void extendHistory(RunData& data, std::vector<Statistics> rows, const Snapshots& snapshots)
{
    deriveEpisodes(rows, data.settings);
    data.history.append(rows, snapshots);
}

QString outcomeOf(const Manifest& manifest)
{
    const std::string& reason = manifest.stopped;
    if (reason == stopped::target)
        return manifest.rules.find("target=") == std::string::npos ? "Solved" : "Target reached";
    return reason == stopped::converged                       ? "Converged"
           : reason.empty() || reason == stopped::interrupted ? "Stopped"
                                                              : "Finished";
}

}

void describe(RunData& data, const Setup& setup)
{
    data.problem = setup.problem;
    data.programFolder = setup.spec.input->format == "program" ? setup.spec.input->content : "";
    data.algorithm = setup.spec.algorithm;
    data.diversityName = QString::fromStdString(setup.algorithm().diversityName);
    data.parameters = setup.parameters;
    data.settings = setup.spec.settingsAfter(std::numeric_limits<i64>::max());
    if (setup.problem.task && setup.problem.task->replay)
        data.replayOf = Replayer{setup.problem.task};
    data.awaitsTrust = setup.spec.input->format == "source" && !setup.spec.input->isTrusted;
    data.suitableAlgorithms.clear();
    for (const Algorithm& algorithm : algorithms()) {
        if (algorithm.suits(setup.problem))
            data.suitableAlgorithms.push_back(algorithm.name);
    }
}

void absorb(RunData& data, const Entry& entry)
{
    for (const auto& [generation, snapshot] : entry.snapshots)
        data.snapshots[generation] = snapshot;
    extendHistory(data, entry.rows, data.snapshots);
    if (entry.manifest) {
        const Manifest& manifest = *entry.manifest;
        data.history.truncate(manifest.generations);
        data.snapshots.erase(data.snapshots.upper_bound(manifest.generations), data.snapshots.end());
        data.changes = manifest.spec.changes;
        data.outcome = outcomeOf(manifest);
        data.device = QString::fromStdString(manifest.segments.back().deviceName);
    }
    if (!entry.snapshots.empty())
        thin(data.snapshots);
}

Entry asEntry(RunRecord record)
{
    return {std::move(record.manifest), std::move(record.history), std::move(record.snapshots)};
}

std::shared_ptr<RunData> runDataOf(const RunRecord& record, const QString& name)
{
    auto data = std::make_shared<RunData>();
    data->name = name;
    data->state = RunData::State::Finished;
    describe(*data, record.setup);
    extendHistory(*data, record.history, record.snapshots);
    absorb(*data, {.manifest = record.manifest, .snapshots = record.snapshots});
    return data;
}

}
