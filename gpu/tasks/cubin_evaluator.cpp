#include "gpu/core/errors.h"
#include "gpu/tasks/play.h"
#include "gpu/tasks/task_evaluator.h"

#ifdef EVOSCOPE_HAS_CUDA
#include "gpu/core/cuda/cubin.h"
#endif

namespace evoscope {

#ifdef EVOSCOPE_HAS_CUDA

namespace {

class CubinEvaluator final : public TaskEvaluator {
public:
    CubinEvaluator(const TaskFacts& facts, TaskCompiler compile, Stream& stream)
        : TaskEvaluator(facts, stream), m_compile(std::move(compile))
    {
    }

    void prepare(const DenseShape& shape) override
    {
        constexpr std::array macros{"EVO_GRAPH_POLICY", "EVO_WARP_GRAPH_POLICY",       "EVO_DENSE_POLICY",
                                    "EVO_LANE_POLICY",  "EVO_TWO_NARROW_LAYER_POLICY", "EVO_TWO_LAYER_POLICY",
                                    "EVO_TILED_POLICY"};
        const PlayKernel kernel = kernelFor(facts(), shape);
        if (!m_cubin || kernel != m_kernel)
            m_cubin = std::make_unique<Cubin>(cuda(), m_compile(macros[int(kernel)]));
        m_kernel = kernel;
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        m_cubin->launch("evoscopeJudge", 32, {}, {&testReturns, &verdict});
    }

private:
    static constexpr const char* player = "evoscopePlay";

    CudaStream& cuda() const { return dynamic_cast<CudaStream&>(stream()); }

    void launch(Grid grid, const Genomes<View>& genomes, const Episodes& episodes) override
    {
        prepare({});
        if (m_kernel == PlayKernel::Graph)
            m_cubin->launch(player, std::max(facts().lanes, 1), grid, {&genomes, &episodes});
        else
            m_cubin->launch(player, 32, {grid.count, bytesOfGraphInWarp(genomes.room, episodes)},
                            {&genomes, &episodes});
    }

    void launch(Grid grid, const DenseNetworks& networks, const Episodes& episodes) override
    {
        prepare(networks.shape);
        if (m_kernel == PlayKernel::Tiled) {
            const TiledNetworks tiled{
                networks, Tiling::within(networks.shape, cuda().sharedLimit(), m_cubin->hasClusters(player))};
            m_cubin->launch(player, lanesOfGrid, {grid.count, tiled.tiling.scratchBytes(), tiled.tiling.lanes},
                            {&tiled, &episodes});
        } else if (m_kernel == PlayKernel::DenseInLanes) {
            m_cubin->launch(player, facts().lanes, {grid.count, bytesOfLane(networks.shape, facts().lanes)},
                            {&networks, &episodes});
        } else {
            m_cubin->launch(player, m_kernel == PlayKernel::TwoNarrowLayers ? 16 : 32,
                            m_kernel == PlayKernel::Dense ? grid : Grid{grid.count}, {&networks, &episodes});
        }
    }

    TaskCompiler m_compile;
    PlayKernel m_kernel{};
    std::unique_ptr<Cubin> m_cubin;
};

}

std::unique_ptr<Evaluator> makeCubinEvaluator(const TaskFacts& facts, const TaskCompiler& compile, Stream& stream)
{
    return std::make_unique<CubinEvaluator>(facts, compile, stream);
}

#else

std::unique_ptr<Evaluator> makeCubinEvaluator(const TaskFacts&, const TaskCompiler&, Stream&)
{
    throw DeviceError("This build has no CUDA.");
}

#endif

}
