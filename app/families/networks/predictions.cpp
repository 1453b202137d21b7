#include "app/families/networks/predictions.h"

#include "app/families/networks/fresh_rows.h"
#include "app/families/networks/learning_table.h"
#include "gpu/networks/family.h"

namespace evoscope {

Predictions predictTable(const Path& run, const Path& table, const Settings& settings, bool wantsLabels)
{
    RunReader reader(run);
    const Setup setup = reader.setup();
    const auto task = setup.problem.is<Task>() ? setup.problem.share<Task>() : nullptr;
    if (!task || !task->data)
        throw InputError(run, 0, "this run has not learnt a table. Start one with `run TABLE.csv --set label=COLUMN`.");
    const Network network = reader.champion()->as<NetworkSnapshot>().network;
    if (network.isEmpty())
        throw InputError(run, 0, "the run has no champion yet.");

    const Input& learnt = *setup.spec.input;
    const auto learntUnits = [&] {
        return unitsOfLearningTable(learnt.name, learnt.content, learnt.isLegacy(), setup.spec.settings);
    };
    const auto options =
        optionsFrom(resolve(parametersOf(TableOptions()), settings), TableOptions{.isLegacy = learnt.isLegacy()});
    std::vector<std::string> notes;
    FreshRows rows = readFreshRows(*task->data, table, readUnpacked(table), options, wantsLabels, notes, learntUnits);
    return {task, predict(*task, network, {rows.values.data(), i64(rows.values.size())}), std::move(rows.labels),
            notes};
}

Json tableKeys(const Problem& problem, const Snapshot& snapshot, bool asJson)
{
    const Task& task = problem.as<Task>();
    const Network& network = snapshot.as<NetworkSnapshot>().network;
    if (!task.data || network.isEmpty())
        return Json::object();
    const Dataset& data = *task.data;
    const auto quality = [&](int first, int count) {
        return qualityOf(task, predict(task, network, data.valuesOf(first, count)),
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
