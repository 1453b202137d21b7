#pragma once

#include "gpu/core/cuda/items.h"
#include "gpu/core/device_array.h"

#include <cuda_runtime_api.h>
#include <vector>

/// Throws a DeviceError that names the call, its place and CUDA's error.
#define EVO_CHECK(call) ::evoscope::checkCuda(call, #call, __FILE__, __LINE__)

namespace evoscope {

void checkCuda(cudaError_t result, const char* operation, const char* file, int line);

/// The same for the launch just made. `launcher` is the name of a function whose template argument `kernel` it was.
void checkLaunch(std::string_view launcher, const char* file, int line);

/// Throws a DeviceError for this failure, or a DeviceLost if it is one that CUDA never recovers from.
[[noreturn]] void failOnGpu(cudaError_t result, const std::string& message);

/// Each file of kernels adds one of its own to this list, before main().
std::vector<const void*>& kernelOfEachModule();

/// Throws a DeviceError with the cause and its remedy when there are none.
std::vector<DeviceInfo> describeGpus();

/// How a launch is spread over blocks, and where its scratch memory is.
struct LaunchPlan {
    unsigned blocks = 0;
    unsigned threads = 0;
    unsigned sharedBytes = 0;
    Items items{};          ///< Its `globalScratch` is null when the scratch is in shared memory.
    int sharedToAskFor = 0; ///< Not 0 if the kernel must first be allowed this much shared memory.
    unsigned blocksOfCluster = 1;
};

class CudaStream final : public Stream {
public:
    explicit CudaStream(const DeviceInfo& device);
    ~CudaStream() override;

    cudaStream_t handle() const { return m_handle; }
    i64 bytesFree() const override;
    void zeroAsync(void* device, i64 bytes) override;
    void uploadAsync(void* device, const void* host, i64 bytes) override;
    void downloadAsync(void* host, const void* device, i64 bytes) override;
    void synchronize() override;
    void synchronizeDevice() override;
    void inParallel(const std::function<void()>& first, const std::function<void()>& second) override;

    /// Plans items of `lanes` threads each, within the device's limits.
    LaunchPlan plan(Grid grid, int lanes);

    /// checkLaunch() reports its failure.
    void launch(const void* kernel, const LaunchPlan& plan, const void** arguments);

    /// It lasts until the next launch that has its scratch in global memory.
    char* globalScratch(i64 bytes);

    int sharedLimit() const { return m_sharedLimit; }

    /// Whether the program's own kernels were compiled for compute capability 9.0 or later, which has clusters.
    bool hasClusters() const { return m_hasClusters; }

private:
    struct Delivery {
        void* host;
        i64 offset;
        i64 bytes;
    };

    void* acquire(i64 bytes) override;
    void release(void* memory) noexcept override;

    cudaStream_t m_handle = nullptr;
    cudaMemPool_t m_pool = nullptr;
    int m_sharedLimit = 0;
    bool m_hasClusters = false;
    char* m_pinned = nullptr;
    i64 m_pinnedUsed = 0;
    std::vector<Delivery> m_deliveries;
    DeviceArray<char> m_globalScratch;
    cudaStream_t m_sideHandle = nullptr; ///< These three are for inParallel().
    cudaEvent_t m_event = nullptr;
    DeviceArray<char> m_sideScratch;
};

}
