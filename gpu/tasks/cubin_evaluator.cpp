#include "gpu/core/errors.h"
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
        const std::string_view policy = shape.layers == 0        ? "EVO_GRAPH_POLICY"
                                        : facts().playsInOneLane ? "EVO_LANE_POLICY"
                                        : shape.fitsAWarp()      ? "EVO_WARP_POLICY"
                                                                 : "EVO_DENSE_POLICY";
        if (policy != m_policy)
            m_cubin = std::make_unique<Cubin>(dynamic_cast<CudaStream&>(stream()), m_compile(std::string(policy)));
        m_policy = policy;
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        m_cubin->launch("evoscopeJudge", 32, {}, {&testReturns, &verdict});
    }

private:
    void launch(Grid grid, const Genomes<View>& genomes, const Episodes& episodes) override
    {
        prepare({});
        m_cubin->launch("evoscopePlay", 1, grid, {&genomes, &episodes});
    }

    void launch(Grid grid, const DenseNetworks& networks, const Episodes& episodes) override
    {
        prepare(networks.shape);
        m_cubin->launch("evoscopePlay", facts().playsInOneLane ? 1 : 32,
                        m_policy == "EVO_WARP_POLICY" ? Grid{grid.count} : grid, {&networks, &episodes});
    }

    TaskCompiler m_compile;
    std::string_view m_policy;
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
