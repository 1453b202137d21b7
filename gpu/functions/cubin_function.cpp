#include "gpu/core/errors.h"
#include "gpu/functions/function.h"

#ifdef EVOSCOPE_HAS_CUDA
#include "gpu/core/cuda/cubin.h"
#endif

namespace evoscope {

#ifdef EVOSCOPE_HAS_CUDA

namespace {

class CubinFunction final : public FunctionEvaluator {
public:
    CubinFunction(const std::string& image, Stream& stream) : m_cubin(dynamic_cast<CudaStream&>(stream), image) {}

    bool evaluate(const Points& points, u32) override
    {
        m_cubin.launch("evoscopeEvaluate", 1, {points.values.size}, {&points});
        return true;
    }

private:
    Cubin m_cubin;
};

}

std::unique_ptr<FunctionEvaluator> makeCubinFunction(const std::string& image, Stream& stream)
{
    return std::make_unique<CubinFunction>(image, stream);
}

#else

std::unique_ptr<FunctionEvaluator> makeCubinFunction(const std::string&, Stream&)
{
    throw DeviceError("This build has no CUDA.");
}

#endif

}
