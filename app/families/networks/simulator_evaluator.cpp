#include "app/families/networks/simulator_evaluator.h"

#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/errors.h"
#include "gpu/tasks/play.h"

#include <atomic>

namespace evoscope {
namespace {

/// An episode that a simulator is in the middle of. It may outlast a slice of time.
struct SimulatedEpisode {
    i64 index;
    u32 attempt;
    bool isTest;
    bool hasBegun = false;
    bool isDone = false;
    int steps = 0;
    float total = 0;
    std::vector<float> inputs;
    std::vector<float> sums;   ///< As in DenseNetworks::observed.
    std::vector<float> memory; ///< The policy's, between slices.
};

struct Player {
    explicit Player(const Program& program) : simulator(program) {}

    Simulator simulator;
    std::optional<SimulatedEpisode> episode;
};

class SimulatorEvaluator final : public Evaluator {
public:
    SimulatorEvaluator(const Program& program, const Task& task, CpuStream& stream)
        : m_stream(stream), m_inputs(task.inputCount()), m_outputs(task.outputCount()), m_mark(task.mark.value_or(NAN))
    {
        for (int thread = 0; thread < stream.device().processors; ++thread)
            m_players.emplace_back(program);
        for (Player& player : m_players) {
            const Task greeted = player.simulator.greet(task.name).task;
            if (greeted.inputCount() != m_inputs || greeted.outputCount() != m_outputs)
                throw InputError("The program's inputs or outputs have changed since this run began.");
        }
    }

    void play(const Genomes<View>& genomes, const Episodes& episodes) override
    {
        forEachEpisode(episodes, GraphPolicy::bytesFor(genomes.room),
                       [&](Simulator& simulator, SimulatedEpisode& episode, void* scratch) {
                           const GraphPolicy policy(
                               genomes[episodes.only ? *episodes.only : episode.index / episodes.count], m_inputs,
                               m_outputs, {static_cast<float*>(scratch), 1});
                           playOn(simulator, episode, episodes, policy, policy);
                       });
    }

    void play(const DenseNetworks& networks, const Episodes& episodes) override
    {
        const int columns = 1 + 2 * m_inputs;
        forEachEpisode(episodes, DensePolicy::bytesFor(networks.shape),
                       [&](Simulator& simulator, SimulatedEpisode& episode, void* scratch) {
                           const Solo team(scratch);
                           const DensePolicy policy(team, networks, int(episode.index / episodes.count));
                           std::vector<float>& sums = episode.sums;
                           sums.resize(columns);
                           playOn(simulator, episode, episodes, policy, [&](float* seen, float* action) {
                               sums[0] += 1;
                               for (int input = 0; input < m_inputs; ++input) {
                                   sums[1 + 2 * input] += seen[input];
                                   sums[2 + 2 * input] += seen[input] * seen[input];
                                   seen[input] = networks.scaled(input, seen[input]);
                               }
                               policy(seen, m_inputs, action, m_outputs);
                           });
                           if (episode.index * columns < networks.observed.size)
                               std::ranges::copy(sums, networks.observed.row(episode.index, columns).begin());
                       });
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        if (!m_stream.isGated())
            *verdict = judgeMean(Solo(), testReturns, m_mark);
    }

private:
    /// Until the episode is done, or the time is used up.
    void playOn(Simulator& simulator, SimulatedEpisode& episode, const Episodes& episodes, const auto& policy,
                const auto& act) const
    {
        policy.reset();
        if (auto next = episode.memory.begin(); !episode.memory.empty())
            policy.visitMemory([&](float& value) { value = *next++; });
        std::vector<float> outputs(m_outputs);
        do {
            if (simulator.owesAnswer()) {
                if (const auto step = simulator.answer(view(episode.inputs)); step && episode.hasBegun) {
                    episode.total += step->reward;
                    episode.isDone = step->done || episode.steps == simulator.steps();
                }
            } else if (!std::exchange(episode.hasBegun, true)) {
                simulator.reset(u32(scramble(episodes.key + u64(episode.index % episodes.count)) >> 33));
            } else {
                act(episode.inputs.data(), outputs.data());
                askToStep(simulator, episode, outputs);
            }
        } while (!episode.isDone && episodes.slice.hasTime());
        episode.memory.clear();
        policy.visitMemory([&](float value) { episode.memory.push_back(value); });
    }

    static void askToStep(Simulator& simulator, SimulatedEpisode& episode, std::vector<float>& outputs)
    {
        if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); })) {
            episode.total = NAN; // It would break many a simulator.
            episode.isDone = true;
            return;
        }
        confineOutputs(outputs.data(), int(outputs.size()));
        simulator.step(view(outputs));
        ++episode.steps;
    }

    /// Each simulator finishes the episode that it has, and then takes those that none has begun.
    void forEachEpisode(const Episodes& episodes, i64 scratchBytes, const auto& play)
    {
        std::atomic<i64> next = 0;
        const auto takeNext = [&]() -> std::optional<SimulatedEpisode> {
            i64 index = next++;
            while (index < episodes.returns.size && m_isTaken[index])
                index = next++;
            if (index >= episodes.returns.size || !episodes.slice.hasTime())
                return std::nullopt;
            return SimulatedEpisode{.index = index,
                                    .attempt = episodes.slice.attempt,
                                    .isTest = episodes.isTest,
                                    .inputs = std::vector<float>(m_inputs)};
        };
        m_isTaken.resize(episodes.returns.size);
        for (i64 index = 0; index < episodes.returns.size; ++index)
            m_isTaken[index] = episodes.isBegun(index);

        m_stream.parallelFor(i64(m_players.size()), 1, scratchBytes, [&](i64 first, i64 last, void* scratch) {
            for (; first < last; ++first) {
                auto& [simulator, episode] = m_players[first];
                if (episode && episode->attempt != episodes.slice.attempt)
                    episode.reset();
                if (episode && episode->isTest != episodes.isTest)
                    continue; // The training is complete.
                while (episode || (episode = takeNext())) {
                    play(simulator, *episode, scratch);
                    episodes.returns[episode->index] = episode->total;
                    episodes.mark(episode->index, episode->steps, episode->isDone);
                    if (!episode->isDone)
                        break;
                    episode.reset();
                }
            }
        });
    }

    CpuStream& m_stream;
    int m_inputs;
    int m_outputs;
    double m_mark;
    std::deque<Player> m_players;
    std::vector<bool> m_isTaken; ///< In an earlier slice.
};

}

std::unique_ptr<Evaluator> makeSimulatorEvaluator(const Program& program, const Task& task, Stream& stream)
{
    if (stream.device().isGpu())
        throw InputError("A program's episodes run on the CPU. Leave out --device.");
    return std::make_unique<SimulatorEvaluator>(program, task, dynamic_cast<CpuStream&>(stream));
}

}
