#pragma once

#include "gpu/backend.h"
#include "gpu/core/launch.h"
#include "gpu/core/text.h"
#include "gpu/tasks/play.h"
#include "gpu/tasks/replay.h"

namespace evoscope::inline EVO_BACKEND {

template <class Rules>
class TaskEvaluator final : public Evaluator {
public:
    explicit TaskEvaluator(Stream& stream) : m_stream(stream) {}

    void play(const Genomes<View>& genomes, const Episodes& episodes) override
    {
        inRounds(episodes, [&](const Episodes& round) {
            const Grid grid{round.returns.size / episodesPerLane<Rules>(round), GraphPolicy::bytesFor(genomes.room)};
            forEachLane<playGraph<Rules>>(m_stream, grid, genomes, round);
        });
    }

    void play(const DenseNetworks& networks, const Episodes& episodes) override
    {
        inRounds(episodes, [&](const Episodes& round) {
            const i64 count = round.returns.size / episodesPerLane<Rules>(round);
#ifdef __CUDACC__
            using Fast = WarpPolicy<inputCount<Rules>, outputCount<Rules>>;
            if (Fast::suits(networks.shape))
                return forEachWarp<playDense<Rules, Fast>>(m_stream, {count}, networks, round);
#endif
            forEachWarp<playDense<Rules, DensePolicy>>(m_stream, {count, DensePolicy::bytesFor(networks.shape)},
                                                       networks, round);
        });
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        forEachWarp<judgeReturns<Rules>>(m_stream, {}, testReturns, verdict);
    }

private:
    /// A last test that must be qualified for is a launch of its own, after the others.
    static void inRounds(Episodes episodes, auto launch)
    {
        if (requires { Rules::qualifies; } && episodes.isTest) {
            Episodes earlier = episodes;
            earlier.returns.size = --earlier.count;
            launch(earlier);
            episodes = {episodes.key, 1, true, episodes.only, episodes.returns.slice(earlier.count, 1), earlier.count};
        }
        launch(episodes);
    }

    Stream& m_stream;
};

/// `defaults` are by algorithm, where they should differ from the algorithm's own.
template <class Rules>
Task describeTask(const std::string& name, std::map<std::string, Settings> defaults = {})
{
    Task task{name, Rules::summary, split(Rules::inputs, ','), split(Rules::outputs, ',')};
    task.defaults = std::move(defaults);
    task.testEpisodes = 100;
    if constexpr (requires { Rules::episodes; })
        task.episodes = Rules::episodes;
    if constexpr (requires { Rules::cases; }) {
        task.episodes = task.testEpisodes = Rules::cases;
        task.hasFixedEpisodes = true;
    }
    if constexpr (requires { Rules::testEpisodes; })
        task.testEpisodes = Rules::testEpisodes;
    if constexpr (requires { Rules::solved; })
        task.mark = Rules::solved;
#ifndef __CUDACC__
    task.replay = replayOf<Rules>;
#endif

    // A description serves both back ends, so it hands a foreign stream to its twin.
    task.makeEvaluator = [name](Stream& stream) -> std::unique_ptr<Evaluator> {
        const Backend& home = backendOf(stream.device());
        if (&home == &EVO_BACKEND::backend())
            return std::make_unique<TaskEvaluator<Rules>>(stream);
        const auto isTwin = [&](const Task& other) { return other.name == name; };
        return std::find_if(home.tasks.begin(), home.tasks.end(), isTwin)->makeEvaluator(stream);
    };
    return task;
}

}
