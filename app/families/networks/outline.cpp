#include "app/families/networks/outline.h"

#include "app/io/json.h"
#include "gpu/core/errors.h"
#include "gpu/tasks/task_evaluator.h"

namespace evoscope {

OutlinedTask outlinedTask(const std::string& name, const std::string& origin, const TaskFacts& facts,
                          double picturesPerSecond)
{
    Json json{{"summary", facts.summary},     {"inputs", facts.inputs},     {"outputs", facts.outputs},
              {"algorithm", facts.algorithm}, {"settings", facts.settings}, {"steps", facts.steps},
              {"episodes", facts.episodes},   {"cases", facts.cases},       {"test_episodes", facts.testEpisodes},
              {"solved", facts.solved},       {"judge", facts.hasJudge}};
    if (*facts.descriptors || *facts.objectives)
        json.update({{"descriptors", facts.descriptors}, {"objectives", facts.objectives}});
    if (picturesPerSecond > 0)
        json["frame_rate"] = picturesPerSecond;
    const std::string outline = toText(json);
    return {taskFromOutline(name, origin, outline), outline};
}

Task taskFromOutline(const std::string& name, const std::string& origin, std::string_view outline)
try {
    const StoredJson json = StoredJson::parse(outline);
    const auto text = [&](const char* key) { return json.at(key).get_ref<const std::string&>().c_str(); };
    Task task = taskOf(name, TaskFacts{.summary = text("summary"),
                                       .inputs = text("inputs"),
                                       .outputs = text("outputs"),
                                       .algorithm = text("algorithm"),
                                       .settings = text("settings"),
                                       .steps = json.at("steps"),
                                       .episodes = json.at("episodes"),
                                       .cases = json.at("cases"),
                                       .testEpisodes = json.at("test_episodes"),
                                       .solved = float(numberOr(json.at("solved"), NAN)),
                                       .hasJudge = json.at("judge"),
                                       .descriptors = json.contains("descriptors") ? text("descriptors") : "",
                                       .objectives = json.contains("objectives") ? text("objectives") : ""});
    task.picturesPerSecond = json.value("frame_rate", 0.0);
    return task;
} catch (const StoredJson::exception&) {
    throw InputError(origin, 0, "the task's outline is damaged.");
} catch (const InputError& error) {
    throw InputError(origin, 0, error.what());
}

}
