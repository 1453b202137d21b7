#include "app/tasks/simulator_evaluator.h"

#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/errors.h"
#include "gpu/tasks/play.h"

#include <mutex>

namespace evoscope {
namespace {

class SimulatorEvaluator final : public Evaluator {
public:
    SimulatorEvaluator(const Program& program, const Task& task, CpuStream& stream)
        : m_stream(stream), m_inputs(task.inputCount()), m_outputs(task.outputCount()), m_mark(task.mark.value_or(NAN))
    {
        for (int thread = 0; thread < stream.device().processors; ++thread)
            m_idle.push_back(&m_simulators.emplace_back(program));
        for (Simulator& simulator : m_simulators) {
            const Task greeted = simulator.greet(task.name).task;
            if (greeted.inputCount() != m_inputs || greeted.outputCount() != m_outputs)
                throw InputError("The program's inputs or outputs have changed since this run began.");
        }
    }

    void play(const Genomes<View>& genomes, const Episodes& episodes) override
    {
        forEachEpisode(episodes, GraphPolicy::bytesFor(genomes.room), [&](Simulator& world, i64 index, void* scratch) {
            const GraphPolicy policy(genomes[episodes.only ? *episodes.only : index / episodes.count], m_inputs,
                                     m_outputs, {static_cast<float*>(scratch), 1});
            policy.reset();
            return playOne(world, episodes, index, policy);
        });
    }

    void play(const DenseNetworks& networks, const Episodes& episodes) override
    {
        const int columns = 1 + 2 * m_inputs;
        const i64 scratchBytes = DensePolicy::bytesFor(networks.shape);
        forEachEpisode(episodes, scratchBytes, [&](Simulator& world, i64 index, void* scratch) {
            const Solo team(scratch);
            const DensePolicy policy(team, networks, int(index / episodes.count));
            policy.reset();
            std::vector<float> sums(columns);
            const float total = playOne(world, episodes, index, [&](float* seen, float* action) {
                sums[0] += 1;
                for (int input = 0; input < m_inputs; ++input) {
                    sums[1 + 2 * input] += seen[input];
                    sums[2 + 2 * input] += seen[input] * seen[input];
                    seen[input] = networks.scaled(input, seen[input]);
                }
                policy(seen, m_inputs, action, m_outputs);
            });
            if (index * columns < networks.observed.size)
                std::ranges::copy(sums, networks.observed.row(index, columns).begin());
            return total;
        });
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        *verdict = judgeMean(Solo(), testReturns, m_mark);
    }

private:
    float playOne(Simulator& world, const Episodes& episodes, i64 index, const auto& policy) const
    {
        std::vector<float> inputs(m_inputs);
        std::vector<float> outputs(m_outputs);
        world.reset(u32(scramble(episodes.key + u64(index % episodes.count)) >> 33), view(inputs));
        float total = 0;
        Step step;
        for (int time = 0; time < world.steps() && !step.done; ++time) {
            policy(inputs.data(), outputs.data());
            if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); }))
                return NAN; // It would break many a simulator.
            step = world.step(view(outputs), view(inputs));
            total += step.reward;
        }
        return total;
    }

    /// A simulator that fails is not handed back, and the failure ends the loop.
    void forEachEpisode(const Episodes& episodes, i64 scratchBytes, const auto& play)
    {
        m_stream.parallelFor(episodes.returns.size, 1, scratchBytes, [&](i64 first, i64 last, void* scratch) {
            std::unique_lock lock(m_mutex);
            if (m_idle.empty())
                return;
            Simulator* world = m_idle.back();
            m_idle.pop_back();
            lock.unlock();
            for (i64 index = first; index < last; ++index)
                episodes.returns[index] = play(*world, index, scratch);
            lock.lock();
            m_idle.push_back(world);
        });
    }

    CpuStream& m_stream;
    int m_inputs;
    int m_outputs;
    double m_mark;
    std::deque<Simulator> m_simulators;
    std::mutex m_mutex;
    std::vector<Simulator*> m_idle;
};

}

std::unique_ptr<Evaluator> makeSimulatorEvaluator(const Program& program, const Task& task, Stream& stream)
{
    if (stream.device().isGpu())
        throw InputError("A program's episodes run on the CPU. Leave out --device.");
    return std::make_unique<SimulatorEvaluator>(program, task, dynamic_cast<CpuStream&>(stream));
}

}
