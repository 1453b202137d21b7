#include "app/commands/predictions.h"

#include "app/commands/terminal.h"
#include "app/problems/fresh_rows.h"
#include "app/problems/learning_table.h"
#include "app/session/request.h"

namespace evoscope {

Predictions predictTable(const Path& run, const Path& table, const Settings& settings, bool wantsLabels)
{
    RunReader reader(run);
    const Setup setup = reader.setup();
    const auto task = setup.problem.task;
    if (!task || !task->data)
        throw InputError(run, 0, "this run has not learnt a table. Start one with `run TABLE.csv --set label=COLUMN`.");
    const Network network = reader.champion()->network;
    if (network.isEmpty())
        throw InputError(run, 0, "the run has no champion yet.");

    const Input& learnt = *setup.spec.input;
    const auto learntUnits = [&] {
        return unitsOfLearningTable(learnt.name, decodeText(learnt.name, learnt.content), learnt.isLegacy(),
                                    setup.spec.settings);
    };
    const auto options =
        optionsFrom(resolve(parametersOf(TableOptions()), settings), TableOptions{.isLegacy = learnt.isLegacy()});
    std::vector<std::string> notes;
    FreshRows rows =
        readFreshRows(*task->data, table, decodeText(table, readFile(table)), options, wantsLabels, notes, learntUnits);
    for (const std::string& note : notes)
        complain(note);
    return {task, predict(*task, network, {rows.values.data(), i64(rows.values.size())}), std::move(rows.labels)};
}

Json tableKeys(const Problem& problem, const Snapshots& snapshots, bool asJson)
{
    if (!problem.task || !problem.task->data || snapshots.empty() || snapshots.rbegin()->second->network.isEmpty())
        return Json::object();
    const Task& task = *problem.task;
    const Dataset& data = *task.data;
    const auto quality = [&](int first, int count) {
        return qualityOf(task, predict(task, snapshots.rbegin()->second->network, data.valuesOf(first, count)),
                         {data.labels.data() + first, count});
    };
    Json json{{"measure", data.hasClasses() ? "accuracy" : "r2"},
              {"training", quality(0, data.trainingRows)},
              {"validation", quality(data.trainingRows, data.validationRows())}};
    if (asJson) {
        std::vector<long> lines(data.lines.begin() + data.trainingRows, data.lines.end());
        std::ranges::sort(lines);
        json["table"] = {{"label", data.label.name},
                         {"classes", data.label.categories},
                         {"inputs", task.inputs},
                         {"training_rows", data.trainingRows},
                         {"validation_lines", lines}};
    }
    return json;
}

}
