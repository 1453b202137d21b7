#pragma once

// The kernels in which networks play a task. NVRTC reads this header too.

#include "gpu/networks/dense/dense_policy.h"
#include "gpu/networks/dense/lane_policy.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/networks/register_policy.h"
#include "gpu/tasks/episode.h"

#ifdef __CUDACC__
#include "gpu/networks/dense/tiled_policy.cuh"
#include "gpu/networks/dense/two_layer_policy.cuh"
#endif

namespace evoscope::inline EVO_BACKEND {

/// A graph, with the outputs that a task is promised.
template <int outputs>
struct ConfinedPolicy : GraphPolicy {
    using GraphPolicy::GraphPolicy;

    EVO_DEVICE void operator()(const float* seen, float* action) const
    {
        GraphPolicy::operator()(seen, action);
        confineOutputs(action, outputs);
    }
};

/// Episodes of one step share a lane, because laying a network out costs more than running it.
template <class Task>
EVO_SHARED int episodesPerLane(const Episodes& episodes)
{
    return Task::steps == 1 ? episodes.count : 1;
}

/// Whether the team is to play this item's episodes now.
template <class Task, class Team>
EVO_DEVICE bool isDue(const Team& team, i64 index, const Episodes& episodes)
{
    return team.broadcast(int(team.leads() && episodes.admits(index * episodesPerLane<Task>(episodes))));
}

/// A task may need several `lanes` to step it. Each then runs the whole graph.
template <class Task, int lanes = 1>
EVO_DEVICE void playGraph(Strided scratch, i64 index, const Genomes<View>& genomes, const Episodes& episodes)
{
    const LaneGroup<lanes> team;
    const i64 first = index * episodesPerLane<Task>(episodes);
    if (!isDue<Task>(team, index, episodes))
        return;
    const Genome genome = genomes[episodes.only ? *episodes.only : first / episodes.count];
    const int firstEpisode = int(first % episodes.count);
    using Fast = RegisterPolicy<inputCount<Task>, outputCount<Task>>;
    if constexpr (Warp::size() > 1 && Task::steps > 1 && lanes == 1 && Fast::isWorthwhile) {
        if (Fast::suits(genome)) {
            const Fast policy(genome, scratch);
            playEpisode<Task>(team, policy, episodes, first, firstEpisode);
            return;
        }
    }
    const ConfinedPolicy<outputCount<Task>> policy(genome, inputCount<Task>, outputCount<Task>, scratch);
    for (int i = 0; i < episodesPerLane<Task>(episodes); ++i)
        playEpisode<Task>(team, policy, episodes, first + i, firstEpisode + i);
}

/// For episodes of one step, on a GPU. A warp lays the graph out, and then its lanes take an episode each.
template <class Task>
EVO_DEVICE void playGraphInWarp(const Warp& team, i64 index, const Genomes<View>& genomes, const Episodes& episodes)
{
    if (!isDue<Task>(team, index, episodes))
        return;
    const Genome genome = genomes[episodes.only ? *episodes.only : index];
    const int players = lesser(episodes.count, team.size());
    Arena scratch = team.scratch();
    float* const program = scratch.take<float>(GraphPolicy::bytesFor(genomes.room) / 4);
    const Strided values{scratch.take<float>(i64(players) * genomes.room.neurons) + team.rank(), players};
    const ConfinedPolicy<outputCount<Task>> policy(team, genome, inputCount<Task>, outputCount<Task>, program, values);
    for (const int episode : team.share(episodes.count))
        playEpisode<Task>(LoneLane(), policy, episodes, index * episodes.count + episode, episode);
}

EVO_SHARED inline i64 bytesOfGraphInWarp(GenomeSize room, const Episodes& episodes)
{
    return Arena::bytesFor<char>(GraphPolicy::bytesFor(room)) + 4 * i64(lesser(episodes.count, 32)) * room.neurons;
}

/// Scales a dense network's inputs and, if asked, keeps their sums.
template <class Task, class Layers>
struct ScalingPolicy {
    static constexpr int inputs = inputCount<Task>;

    Layers& layers;
    bool observes;
    float means[inputs] = {};
    float scales[inputs] = {};
    float sums[1 + 2 * inputs] = {};

    EVO_DEVICE void reset() { layers.reset(); }

    template <class Visit>
    EVO_DEVICE void visitMemory(Visit visit)
    {
        EVO_UNROLL
        for (int column = 0; column < 1 + 2 * inputs; ++column)
            visit(sums[column]);
        if constexpr (requires { layers.visitMemory(visit); })
            layers.visitMemory(visit);
    }

    EVO_DEVICE void operator()(const float* seen, float* action)
    {
        float scaled[inputs];
        for (int input = 0; input < inputs; ++input)
            scaled[input] = (seen[input] - means[input]) * scales[input];
        if (observes) {
            sums[0] += 1;
            for (int input = 0; input < inputs; ++input) {
                sums[1 + 2 * input] += seen[input];
                sums[2 + 2 * input] += seen[input] * seen[input];
            }
        }
        layers(scaled, inputs, action, outputCount<Task>);
    }
};

/// Every lane of the team steps its own copy of the task, which costs no more than one lane doing it.
template <class Task, class Team, class Layers>
EVO_DEVICE void playLayers(const Team& team, Layers& layers, i64 index, const DenseNetworks& networks,
                           const Episodes& episodes)
{
    constexpr int columns = 1 + 2 * inputCount<Task>;
    const i64 first = index * episodesPerLane<Task>(episodes);
    ScalingPolicy<Task, Layers> policy{layers, index * columns < networks.observed.size};
    for (int input = 0; input < inputCount<Task>; ++input) {
        policy.means[input] = networks.inputMeans.size > 0 ? networks.inputMeans[input] : 0;
        policy.scales[input] = networks.inputMeans.size > 0 ? networks.inputScales[input] : 1;
    }
    for (int i = 0; i < episodesPerLane<Task>(episodes); ++i) {
        if (!playEpisode<Task>(team, policy, episodes, first + i, int(first % episodes.count) + i))
            return;
    }
    EVO_UNROLL
    for (int column = 0; column < columns; ++column) {
        if (policy.observes && team.leads())
            networks.observed[index * columns + column] = policy.sums[column];
    }
}

template <class Task>
EVO_DEVICE int networkOfItem(i64 index, const Episodes& episodes)
{
    return int(index * episodesPerLane<Task>(episodes) / episodes.count);
}

template <class Task, class Layers, class Team = Warp>
EVO_DEVICE void playDense(const Team& team, i64 index, const DenseNetworks& networks, const Episodes& episodes)
{
    if (!isDue<Task>(team, index, episodes))
        return;
    Layers layers(team, networks, networkOfItem<Task>(index, episodes));
    playLayers<Task>(team, layers, index, networks, episodes);
}

/// For a task whose steps cost more than a network's, so that a warp should play many episodes and not one.
template <class Task, int lanes = 1>
EVO_DEVICE void playDenseInLanes(Strided scratch, i64 index, const DenseNetworks& networks, const Episodes& episodes)
{
    using Team = LaneGroup<lanes>;
    playDense<Task, LanePolicy<Team>>(Team{scratch}, index, networks, episodes);
}

#ifdef __CUDACC__

template <class Task, int lanes>
using TwoLayersOf = TwoLayerPolicy<inputCount<Task>, outputCount<Task>, lanes>;

template <class Task>
__device__ void playTwoNarrowLayers(Strided, i64 index, const DenseNetworks& networks, const Episodes& episodes)
{
    playDense<Task, TwoLayersOf<Task, 16>>(LaneGroup<16>(), index, networks, episodes);
}

template <class Task>
__device__ void playTwoLayers(const Warp&, i64 index, const DenseNetworks& networks, const Episodes& episodes)
{
    playDense<Task, TwoLayersOf<Task, 32>>(LaneGroup<32>(), index, networks, episodes);
}

/// However many warps the network needs, only one steps the task.
template <class Task>
__device__ void playTiled(const Cluster& team, i64 index, const TiledNetworks& tiled, const Episodes& episodes)
{
    if (!TiledPolicy::agree(team, team.leads() && episodes.slice.gate->isClosed == 0 &&
                                      episodes.admits(index * episodesPerLane<Task>(episodes))))
        return;
    const TiledPolicy layers(team, tiled, networkOfItem<Task>(index, episodes));
    if (team.rank() >= Warp::size())
        return layers.serve();
    playLayers<Task>(Warp(), layers, index, tiled.networks, episodes);
    layers.dismiss();
}

#endif

/// Solved when the mean is three standard errors above the mark: the best of many contenders is lucky, and must hold
/// up on yet other starts.
EVO_DEVICE inline Verdict judgeMean(const Warp& team, Span<float> returns, double mark)
{
    const auto count = double(returns.size);
    double sum = 0;
    double squares = 0;
    for (const int i : team.share(int(returns.size))) {
        sum += returns[i];
        squares += double(returns[i]) * returns[i];
    }
    const double mean = team.sum(sum) / count;
    const double error = sqrt(greater(team.sum(squares) / count - mean * mean, 0.0) / count);
    return {float(mean), mean - 3 * error >= mark};
}

template <class Task>
EVO_DEVICE void judgeReturns(const Warp& team, int, Span<float> returns, Verdict* verdict)
{
    Verdict found{};
    if constexpr (requires { Task::judge(returns); })
        found = team.leads() ? Task::judge(returns) : found;
    else if constexpr (requires { Task::solved; })
        found = judgeMean(team, returns, Task::solved);
    else
        found.score = judgeMean(team, returns, 0).score;
    if (team.leads())
        *verdict = found;
}

}
