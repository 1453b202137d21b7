#include "gpu/tasks/built_in.h"

#include "gpu/tasks/acrobot.h"
#include "gpu/tasks/cart_pole.h"
#include "gpu/tasks/double_pole.h"
#include "gpu/tasks/mountain_car.h"
#include "gpu/tasks/parity.h"
#include "gpu/tasks/pendulum.h"
#include "gpu/tasks/task_evaluator.h"

namespace evoscope::inline EVO_BACKEND {

std::vector<Task> builtInTasks()
{
    return {describeTask<Xor>("xor"),
            describeTask<Parity3>("parity"),
            describeTask<CartPole>("cartpole"),
            describeTask<Pendulum>("pendulum"),
            describeTask<Acrobot>("acrobot"),
            describeTask<MountainCar>("mountain-car"),
            describeTask<MountainCarContinuous>("mountain-car-continuous"),
            describeTask<DoublePole>("double-pole"),
            describeTask<DoublePoleBlind>("double-pole-blind", {{"neat", {{"recurrent", "true"}}},
                                                                {"es", {{"recurrent", "true"}}},
                                                                {"cmaes", {{"recurrent", "true"}}}})};
}

}
