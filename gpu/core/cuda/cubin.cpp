#include "gpu/core/cuda/cubin.h"

#include "gpu/core/errors.h"

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <map>
#include <mutex>

/// The driver is looked up, not linked, so that the program starts where there is none.
#define EVO_DRIVER(function) driverFunction<decltype(function)>(#function)
#define EVO_CHECK_DRIVER(function, ...) checkDriver(EVO_DRIVER(function)(__VA_ARGS__), #function, __LINE__)

namespace evoscope {
namespace {

template <class Function>
Function* driverFunction(const char* name)
{
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* const function = driver ? dlsym(driver, name) : nullptr;
    if (!function)
        throw DeviceError(fmt::format("The NVIDIA driver has no {}. Update the driver.", name));
    return reinterpret_cast<Function*>(function);
}

void checkDriver(CUresult result, const char* operation, int line)
{
    if (result == CUDA_SUCCESS)
        return;
    const char* name = nullptr;
    EVO_DRIVER(cuGetErrorName)(result, &name);
    failOnGpu(cudaError_t(result), // The runtime's errors have the driver's numbers.
              fmt::format("{} in {} at {}:{}", name ? name : "An unknown error", operation, __FILE__, line));
}

/// Runs that share a GPU also share their code, or each would push the others' out of its instruction caches.
std::shared_ptr<CUmod_st> loadModule(int device, const std::string& image)
{
    static std::mutex mutex;
    static std::map<std::pair<int, std::string>, std::weak_ptr<CUmod_st>> loaded;
    const std::scoped_lock lock(mutex);
    std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<CUmod_st>& known = loaded[{device, image}];
    std::shared_ptr<CUmod_st> shared = known.lock();
    if (!shared) {
        CUmodule module = nullptr;
        EVO_CHECK_DRIVER(cuModuleLoadData, &module, image.c_str());
        known = shared = {module, EVO_DRIVER(cuModuleUnload)};
    }
    return shared;
}

}

Cubin::Cubin(CudaStream& stream, const std::string& image) : m_stream(stream)
{
    EVO_CHECK(cudaSetDevice(stream.device().index));
    m_module = loadModule(stream.device().index, image);
}

Cubin::~Cubin()
{
    cudaStreamSynchronize(m_stream.handle());
}

void Cubin::launch(const char* kernel, int lanes, Grid grid, std::vector<const void*> arguments)
{
    if (grid.count == 0)
        return;
    CUfunction function = nullptr;
    EVO_CHECK_DRIVER(cuModuleGetFunction, &function, m_module.get(), kernel);
    const LaunchPlan plan = m_stream.plan(grid, lanes);
    if (plan.sharedToAskFor > 0)
        EVO_CHECK_DRIVER(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                         plan.sharedToAskFor);
    arguments.insert(arguments.begin(), &plan.items);
    CUlaunchAttribute cluster{.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
    cluster.value.clusterDim = {plan.blocksOfCluster, 1, 1};
    const CUlaunchConfig launch{
        plan.blocks, 1, 1, plan.threads, 1, 1, plan.sharedBytes, m_stream.handle(), &cluster, plan.blocksOfCluster > 1};
    EVO_CHECK_DRIVER(cuLaunchKernelEx, &launch, function, const_cast<void**>(arguments.data()), nullptr);
}

bool Cubin::hasClusters(const char* kernel) const
{
    CUfunction function = nullptr;
    int version = 0;
    EVO_CHECK_DRIVER(cuModuleGetFunction, &function, m_module.get(), kernel);
    EVO_CHECK_DRIVER(cuFuncGetAttribute, &version, CU_FUNC_ATTRIBUTE_PTX_VERSION, function);
    return version >= 90;
}

}
