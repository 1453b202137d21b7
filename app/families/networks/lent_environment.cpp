#include "app/families/networks/lent_environment.h"

#include "app/families/networks/outline.h"
#include "gpu/networks/vector_environment.h"

namespace evoscope {

Task readLentEnvironment(const Input& input)
{
    Task task = taskFromOutline(input.title(), input.name, input.content);
    const int copies = readJson(input.content, "the environment's outline", [&](const StoredJson& json) {
        task.actionLows = json.value("lows", std::vector<float>());
        task.actionRanges = json.value("ranges", std::vector<float>());
        return json.value("copies", 0);
    });
    requireSound(task.actionLows.size() == task.actionRanges.size() &&
                     (task.actionLows.empty() || task.actionLows.size() == task.outputs.size()),
                 "the environment's actions");
    constexpr int fewestCopies = 32; // Fewer are no population, and are used several times over.
    for (const char* algorithm : {"neat", "es", "cmaes"}) {
        if (copies >= fewestCopies)
            task.defaults[algorithm]["population"] = std::to_string(copies / 2 * 2);
    }
    task.makeEvaluator = [lent = input.lent, task](Stream& stream) {
        const auto* const given = std::any_cast<std::shared_ptr<VectorEnvironment>>(&lent);
        if (!given)
            throw InputError("This run needs its Gymnasium environment. To go on, call evoscope.resume(path, env).");
        return makeVectorEvaluator(*given, task, stream);
    };
    return task;
}

}
