#pragma once

// The kernels in which networks play a task. NVRTC reads this header too.

#include "gpu/core/team.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/tasks/task.h"

namespace evoscope::inline EVO_BACKEND {

/// Returns the sum of the rewards.
template <class Task, class Policy>
EVO_DEVICE float playEpisode(Policy& policy, const Episodes& episodes, int episode)
{
    Start start{episode, episodes.isTest, scramble(episodes.key + u64(episode))};
    Task task{};
    task.reset(start);
    policy.reset();
    float total = 0;
    for (int time = 0; time < Task::steps; ++time) {
        float inputs[inputCount<Task>];
        float outputs[outputCount<Task>];
        task.observe(inputs);
        policy(inputs, outputs);
        const Step step = task.step(outputs);
        total += step.reward;
        if (step.done)
            break;
    }
    return total;
}

/// Episodes of one step share a lane, because laying a network out costs more than running it.
template <class Task>
EVO_SHARED int episodesPerLane(const Episodes& episodes)
{
    return Task::steps == 1 ? episodes.count : 1;
}

template <class Task>
EVO_DEVICE void playGraph(Strided scratch, i64 index, const Genomes<View>& genomes, const Episodes& episodes)
{
    const i64 first = index * episodesPerLane<Task>(episodes);
    const Genome genome = genomes[episodes.only ? *episodes.only : first / episodes.count];
    const GraphPolicy policy(genome, inputCount<Task>, outputCount<Task>, scratch);
    const int firstEpisode = int(first % episodes.count);
    for (int i = 0; i < episodesPerLane<Task>(episodes); ++i)
        episodes.returns[first + i] = playEpisode<Task>(policy, episodes, firstEpisode + i);
}

/// Unless the task judges for itself, it is solved when the mean is three standard errors above its mark: the best of
/// many contenders is lucky, and must hold up on yet other starts.
template <class Task>
EVO_DEVICE void judgeReturns(const Warp& team, int, Span<float> returns, Verdict* verdict)
{
    if constexpr (requires { Task::judge(returns); }) {
        if (team.leads())
            *verdict = Task::judge(returns);
    } else {
        const auto count = double(returns.size);
        double sum = 0;
        double squares = 0;
        for (const int i : team.share(int(returns.size))) {
            sum += returns[i];
            squares += double(returns[i]) * returns[i];
        }
        const double mean = team.sum(sum) / count;
        const double error = sqrt(greater(team.sum(squares) / count - mean * mean, 0.0) / count);
        bool isSolved = false;
        if constexpr (requires { Task::solved; })
            isSolved = mean - 3 * error >= Task::solved;
        if (team.leads())
            *verdict = {float(mean), isSolved};
    }
}

}
