#include "app/desktop/run_data.h"

#include "app/runs/stop.h"
#include "gpu/core/against.h"

namespace evoscope {
namespace {

void extendHistory(RunData& data, std::vector<Statistics> rows, const Snapshots& snapshots)
{
    deriveEpisodes(rows, data.settings);
    data.history.append(rows, snapshots);
}

QString outcomeOf(const Manifest& manifest)
{
    const std::string& reason = manifest.stopped;
    if (reason == stopped::target)
        return storedRules(manifest).contains("target") ? "Target reached" : "Solved";
    return reason == stopped::converged                       ? "Converged"
           : reason.empty() || reason == stopped::interrupted ? "Stopped"
                                                              : "Finished";
}

}

void describe(RunData& data, const Setup& setup)
{
    data.problem = setup.problem;
    data.programFolder = setup.spec.input->isProgram() ? setup.spec.input->content : "";
    data.algorithm = setup.algorithm();
    data.parameters = setup.parameters;
    data.settings = setup.spec.settingsAfter(std::numeric_limits<i64>::max());
    data.awaitsTrust = setup.spec.input->holdsCode() && !setup.spec.input->isTrusted;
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
    if (entry.snapshots.empty())
        return;
    auto pinned = data.snapshots.extract(data.pinned.value_or(-1));
    thin(data.snapshots);
    data.snapshots.insert(std::move(pinned));
}

std::shared_ptr<RunData> runDataOf(const RunRecord& record, const QString& name)
{
    auto data = std::make_shared<RunData>();
    data->name = name;
    data->state = RunState::Finished;
    describe(*data, record.setup);
    data->answers->ask = [answers = data->answers.get(), answer = record.setup.problem.answer](
                             const Archive& question) { answers->receive(question, answer(question)); };
    extendHistory(*data, record.history, record.snapshots);
    absorb(*data, {.manifest = record.manifest, .snapshots = record.snapshots});
    return data;
}

}
