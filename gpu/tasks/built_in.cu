#include "gpu/tasks/built_in.h"

#include "gpu/core/launch.h"
#include "gpu/tasks/acrobot.h"
#include "gpu/tasks/cart_pole.h"
#include "gpu/tasks/double_pole.h"
#include "gpu/tasks/maze.h"
#include "gpu/tasks/mountain_car.h"
#include "gpu/tasks/parity.h"
#include "gpu/tasks/pendulum.h"
#include "gpu/tasks/play.h"
#include "gpu/tasks/replay.h"
#include "gpu/tasks/task_evaluator.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

template <class Rules>
class BuiltInEvaluator final : public TaskEvaluator {
public:
    explicit BuiltInEvaluator(Stream& stream) : TaskEvaluator(factsOf<Rules>(), stream) {}

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        forEachWarp<judgeReturns<Rules>>(stream(), {}, testReturns, verdict);
    }

private:
    void launch(Grid grid, const Genomes<View>& genomes, const Episodes& episodes) override
    {
        if constexpr (Warp::size() > 1 && Rules::steps == 1)
            forEachWarp<playGraphInWarp<Rules>>(stream(), {grid.count, bytesOfGraphInWarp(genomes.room, episodes)},
                                                genomes, episodes);
        else
            forEachLane<playGraph<Rules>>(stream(), grid, genomes, episodes);
    }

    void launch(Grid grid, const DenseNetworks& networks, const Episodes& episodes) override
    {
#ifdef __CUDACC__
        const PlayKernel kernel = kernelFor(facts(), networks.shape);
        if (kernel == PlayKernel::TwoNarrowLayers)
            return on_gpu::launch<16, playTwoNarrowLayers<Rules>>(stream(), {grid.count}, networks, episodes);
        if (kernel == PlayKernel::TwoLayers)
            return forEachWarp<playTwoLayers<Rules>>(stream(), {grid.count}, networks, episodes);
        if (kernel == PlayKernel::Tiled) {
            const CudaStream& cuda = native(stream());
            const Tiling tiling = Tiling::within(networks.shape, cuda.sharedLimit(), cuda.hasClusters());
            return on_gpu::launch<lanesOfGrid, playTiled<Rules>>(
                stream(), {grid.count, tiling.scratchBytes(), tiling.lanes}, TiledNetworks{networks, tiling}, episodes);
        }
#endif
        forEachWarp<playDense<Rules, DensePolicy>>(stream(), grid, networks, episodes);
    }
};

/// `defaults` are by algorithm, where they should differ from the algorithm's own.
template <class Rules>
Task describeTask(const std::string& name, std::map<std::string, Settings> defaults = {})
{
    Task task = taskOf(name, factsOf<Rules>());
    task.defaults = std::move(defaults);
#ifndef __CUDACC__
    task.replay = [](const Network& network, u64 key) { return replayOf(moduleOf<Rules>(), network, key); };
    task.withModule = [](const auto& work) { work(moduleOf<Rules>()); };
#endif

    task.makeEvaluator = [](Stream& stream) { return std::make_unique<BuiltInEvaluator<Rules>>(stream); };
    return task;
}

}

std::vector<Task> describeBuiltInTasks()
{
    // Found by search. Balancing is symmetric, so biases only distract; the valley's speeds are tiny.
    const Settings balancing{{"weight_spread", "2"},         {"weight_rate", "0.5"}, {"bias_rate", "0"},
                             {"bias_replace_rate", "0"},     {"bias_spread", "0.2"}, {"add_neuron_rate", "0.02"},
                             {"add_connection_rate", "0.1"}, {"species", "2"},       {"survival", "0.05"}};
    const Settings seeing = overridden(balancing, {{"population", "33"},
                                                   {"weight_spread", "7"},
                                                   {"weight_rate", "0.57"},
                                                   {"weight_power", "2.4"},
                                                   {"weight_replace_rate", "0.05"},
                                                   {"survival", "0.14"},
                                                   {"add_neuron_rate", "0.012"},
                                                   {"restart_after", "40"}});
    const Settings blind = overridden(balancing, {{"recurrent", "true"},
                                                  {"initial_hidden", "2"},
                                                  {"weight_power", "0.6"},
                                                  {"weight_replace_rate", "0.15"},
                                                  {"restart_after", "15"}});
    const Settings valley{{"population", "200"},   {"episodes", "4"},      {"activation", "relu"},
                          {"weight_spread", "30"}, {"weight_power", "6"},  {"weight_rate", "0.3"},
                          {"weight_limit", "300"}, {"bias_power", "0.05"}, {"survival", "0.05"},
                          {"restart_after", "50"}};
    const Settings withMemory{{"recurrent", "true"}, {"hidden", "4"}, {"normalise", "false"}};

    return {describeTask<Xor>("xor"),
            describeTask<Parity3>("parity"),
            describeTask<CartPole>("cartpole"),
            describeTask<Pendulum>("pendulum", {{"es", {{"episodes", "2"}}}}),
            describeTask<Acrobot>("acrobot"),
            describeTask<MountainCar>("mountain-car", {{"neat", valley}}),
            describeTask<MountainCarContinuous>("mountain-car-continuous"),
            describeTask<DoublePole>("double-pole", {{"neat", seeing}}),
            describeTask<DoublePoleBlind>("double-pole-blind",
                                          {{"neat", blind}, {"es", withMemory}, {"cmaes", withMemory}}),
            describeTask<Maze>("maze", {{"map-elites", {{"normalise", "false"}, {"floor", "-13"}}}})};
}

}
