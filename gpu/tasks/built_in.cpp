#include "gpu/tasks/built_in.h"

#include <algorithm>

namespace evoscope {

const std::vector<Task>& builtInTasks()
{
    static const std::vector<Task> tasks = [] {
        std::vector<Task> all = on_cpu::describeBuiltInTasks();
        for (std::size_t index = 0; index < all.size(); ++index) {
            all[index].makeEvaluator = [index](Stream& stream) {
                return EVO_FOR_DEVICE(stream.device(), describeBuiltInTasks)()[index].makeEvaluator(stream);
            };
        }
        return all;
    }();
    return tasks;
}

const Task* findBuiltInTask(const std::string& name)
{
    const auto found = std::ranges::find(builtInTasks(), name, &Task::name);
    return found == builtInTasks().end() ? nullptr : &*found;
}

}
