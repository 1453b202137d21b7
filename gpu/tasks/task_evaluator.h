#pragma once

#include "gpu/networks/dense/tiling.h"
#include "gpu/networks/evaluator.h"
#include "gpu/tasks/module.h"

#include <array>

namespace evoscope {

/// The kernels of play.h that a GPU chooses from.
enum class PlayKernel { Graph, GraphInWarp, Dense, DenseInLanes, TwoNarrowLayers, TwoLayers, Tiled };

/// Graphs have no layers.
PlayKernel kernelFor(const TaskFacts& facts, const DenseShape& shape);

/// Plans the launches of play.h's kernels, wherever they were compiled.
class TaskEvaluator : public Evaluator {
public:
    void play(const Genomes<View>& genomes, const Episodes& episodes) final;
    void play(const DenseNetworks& networks, const Episodes& episodes) final;

protected:
    TaskEvaluator(const TaskFacts& facts, Stream& stream) : m_facts(facts), m_stream(stream) {}

    const TaskFacts& facts() const { return m_facts; }
    Stream& stream() const { return m_stream; }

private:
    virtual void launch(Grid grid, const Genomes<View>& genomes, const Episodes& episodes) = 0;
    virtual void launch(Grid grid, const DenseNetworks& networks, const Episodes& episodes) = 0;

    template <class Networks>
    void playInRounds(const Networks& networks, i64 scratchBytes, i64 rememberedValues, Episodes episodes);

    TaskFacts m_facts;
    Stream& m_stream;
    std::array<DeviceArray<char>, 2> m_parking; ///< For training and for tests.
};

/// All but the evaluator and the replay. Throws an InputError for facts that make no sense.
Task taskOf(const std::string& name, const TaskFacts& facts);

/// Returns what NVRTC makes of gpu/tasks/own_task.h, with a macro that chooses the policy.
using TaskCompiler = std::function<std::string(const std::string& macro)>;

/// For a GPU.
std::unique_ptr<Evaluator> makeCubinEvaluator(const TaskFacts& facts, const TaskCompiler& compile, Stream& stream);

}
