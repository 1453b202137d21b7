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
    CubinEvaluator(const TaskFacts& facts, const std::string& image, Stream& stream)
        : TaskEvaluator(facts, stream), m_cubin(dynamic_cast<CudaStream&>(stream), image)
    {
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        m_cubin.launch("evoscopeJudge", 32, {}, {&testReturns, &verdict});
    }

private:
    void launch(Grid grid, const Genomes<View>& genomes, const Episodes& episodes) override
    {
        m_cubin.launch("evoscopePlayGraph", 1, grid, {&genomes, &episodes});
    }

    void launch(Grid grid, const DenseNetworks& networks, const Episodes& episodes) override
    {
        if (networks.shape.fitsAWarp())
            m_cubin.launch("evoscopePlayWarp", 32, {grid.count}, {&networks, &episodes});
        else
            m_cubin.launch("evoscopePlayDense", 32, grid, {&networks, &episodes});
    }

    Cubin m_cubin;
};

}

std::unique_ptr<Evaluator> makeCubinEvaluator(const TaskFacts& facts, const std::string& image, Stream& stream)
{
    return std::make_unique<CubinEvaluator>(facts, image, stream);
}

#else

std::unique_ptr<Evaluator> makeCubinEvaluator(const TaskFacts&, const std::string&, Stream&)
{
    throw DeviceError("This build has no CUDA.");
}

#endif

}
