#include "gpu/networks/vector_environment.h"

#include "gpu/core/archive.h"
#include "gpu/networks/host_evaluator.h"

#include <deque>
#include <valarray>

namespace evoscope {
namespace {

class VectorEvaluator final : public HostEvaluator {
public:
    VectorEvaluator(std::shared_ptr<VectorEnvironment> environment, const Task& task, Stream& stream)
        : HostEvaluator(stream, task.mark), m_environment(std::move(environment)), m_inputCount(task.inputCount()),
          m_outputCount(task.outputCount()), m_longestEpisode(task.steps), m_rewards(m_environment->copies()),
          m_ends(m_rewards.size()), m_inputs(m_rewards.size() * m_inputCount),
          m_outputs(m_rewards.size() * m_outputCount)
    {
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

    /// A test takes as many steps of the environment as the whole training. Its starts never change, so a contender
    /// that has survived from the generation before keeps its returns.
    void playAll(const Episodes& episodes, Span<float> observed, const MemberSource& memberOf) override
    {
        Archive contender;
        if (episodes.isTest)
            store(contender, "network", memberOf(0));
        if (episodes.isTest && contender == m_tested)
            return;
        Round& round = m_rounds[episodes.isTest];
        if (round.attempt != episodes.slice.attempt)
            round = {episodes.slice.attempt};
        while (round.first < episodes.returns.size && episodes.slice.hasTime()) {
            if (!(round.playing.empty() ? begin(round, episodes, memberOf) : step(round, episodes, observed))) {
                *episodes.slice.gate = {.isClosed = 1, .isOutOfTime = 1};
                break;
            }
        }
        if (episodes.isTest)
            m_tested = round.first < episodes.returns.size ? Archive() : contender;
    }

    bool begin(Round& round, const Episodes& episodes, const MemberSource& memberOf)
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
    int m_inputCount;
    int m_outputCount;
    int m_longestEpisode;
    std::vector<float> m_rewards;
    std::valarray<bool> m_ends;
    std::vector<float> m_inputs;
    std::vector<float> m_outputs;
    std::array<Round, 2> m_rounds;
    Archive m_tested; ///< The network whose returns the tests hold.
};

}

std::unique_ptr<Evaluator> makeVectorEvaluator(std::shared_ptr<VectorEnvironment> environment, const Task& task,
                                               Stream& stream)
{
    if (stream.device().isGpu())
        throw InputError("An environment runs on the CPU. Leave out the device.");
    return std::make_unique<VectorEvaluator>(std::move(environment), task, stream);
}

}
