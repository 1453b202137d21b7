#pragma once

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
    char* globalScratch = nullptr; ///< Null when the scratch is in shared memory.
    int sharedToAskFor = 0;        ///< Not 0 if the kernel must first be allowed this much shared memory.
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

    /// Plans `count` items of `lanes` threads and `scratchBytes` each, within the device's limits.
    LaunchPlan plan(i64 count, int lanes, i64 scratchBytes);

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
    char* m_pinned = nullptr;
    i64 m_pinnedUsed = 0;
    std::vector<Delivery> m_deliveries;
    DeviceArray<char> m_globalScratch;
};

}
