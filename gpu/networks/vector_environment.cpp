#include "gpu/networks/vector_environment.h"

#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/errors.h"
#include "gpu/networks/host_policy.h"
#include "gpu/tasks/play.h"

#include <deque>
#include <valarray>

namespace evoscope {
namespace {

class VectorEvaluator final : public Evaluator {
public:
    VectorEvaluator(std::shared_ptr<VectorEnvironment> environment, const Task& task, CpuStream& stream)
        : m_environment(std::move(environment)), m_stream(stream), m_inputCount(task.inputCount()),
          m_outputCount(task.outputCount()), m_longestEpisode(task.steps), m_mark(task.mark.value_or(INFINITY)),
          m_rewards(m_environment->copies()), m_ends(m_rewards.size()), m_inputs(m_rewards.size() * m_inputCount),
          m_outputs(m_rewards.size() * m_outputCount)
    {
    }

    void play(const Genomes<View>& genomes, const Episodes& episodes) override
    {
        playAll(episodes, {}, [&](int member) { return networkOf(genomes, episodes.only ? *episodes.only : member); });
    }

    void play(const DenseNetworks& networks, const Episodes& episodes) override
    {
        playAll(episodes, networks.observed, [&](int member) { return networkOf(networks, member); });
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        if (!m_stream.isGated())
            *verdict = judgeMean(Solo(), testReturns, m_mark);
    }

private:
    struct Player {
        Player(Network given, int inputs, int outputs) : network(std::move(given)), policy(network, inputs, outputs) {}

        Network network;
        HostPolicy policy;
        float total = 0;
    };

    /// The episodes of training or of a test. Those under way wait here between slices of time.
    struct Round {
        u32 attempt = 0;
        i64 first = 0; ///< The episode of the first copy.
        int steps = 0;
        std::deque<Player> players;
        std::vector<int> playing;
    };

    void playAll(const Episodes& episodes, Span<float> observed, const std::function<Network(int)>& memberOf)
    {
        if (m_stream.isGated())
            return;
        Round& round = m_rounds[episodes.isTest];
        if (round.attempt != episodes.slice.attempt)
            round = {episodes.slice.attempt};
        while (round.first < episodes.returns.size && episodes.slice.hasTime()) {
            if (!(round.playing.empty() ? begin(round, episodes, memberOf) : step(round, episodes, observed))) {
                *episodes.slice.gate = {.isClosed = 1, .isOutOfTime = 1};
                return;
            }
        }
    }

    bool begin(Round& round, const Episodes& episodes, const std::function<Network(int)>& memberOf)
    {
        std::vector<u32> seeds(m_rewards.size());
        for (i64 index = round.first; u32 & seed : seeds)
            seed = u32(scramble(episodes.key + u64(index++ % episodes.count)) >> 33);
        if (!m_environment->reset(view(seeds), view(m_inputs)))
            return false;
        round.steps = 0;
        round.players.clear();
        for (int copy = 0; copy < std::min<i64>(std::ssize(seeds), episodes.returns.size - round.first); ++copy) {
            round.players.emplace_back(memberOf(int((round.first + copy) / episodes.count)), m_inputCount,
                                       m_outputCount);
            round.playing.push_back(copy);
        }
        return true;
    }

    bool step(Round& round, const Episodes& episodes, Span<float> observed)
    {
        for (const int copy : round.playing) {
            const Span<float> inputs = view(m_inputs).row(copy, m_inputCount);
            float* const outputs = view(m_outputs).row(copy, m_outputCount).data;
            round.players[copy].policy(inputs.data, outputs);
            if (!round.players[copy].network.isDense())
                confineOutputs(outputs, m_outputCount);
            addToObserved(observed, round.first + copy, round.steps == 0, inputs);
        }
        if (!m_environment->step(view(m_outputs), view(m_inputs), view(m_rewards), {&m_ends[0], i64(m_ends.size())}))
            return false;
        ++round.steps;
        std::erase_if(round.playing, [&](int copy) {
            const bool isDone = m_ends[copy] || round.steps == m_longestEpisode;
            episodes.returns[round.first + copy] = round.players[copy].total += m_rewards[copy];
            episodes.mark(round.first + copy, round.steps, isDone);
            return isDone;
        });
        round.first += round.playing.empty() ? std::ssize(round.players) : 0;
        return true;
    }

    std::shared_ptr<VectorEnvironment> m_environment;
    CpuStream& m_stream;
    int m_inputCount;
    int m_outputCount;
    int m_longestEpisode;
    double m_mark;
    std::vector<float> m_rewards;
    std::valarray<bool> m_ends;
    std::vector<float> m_inputs;
    std::vector<float> m_outputs;
    std::array<Round, 2> m_rounds;
};

}

std::unique_ptr<Evaluator> makeVectorEvaluator(std::shared_ptr<VectorEnvironment> environment, const Task& task,
                                               Stream& stream)
{
    if (stream.device().isGpu())
        throw InputError("An environment runs on the CPU. Leave out the device.");
    return std::make_unique<VectorEvaluator>(std::move(environment), task, dynamic_cast<CpuStream&>(stream));
}

}
