#include "gpu/core/cuda/cuda_stream.h"

#include "gpu/core/activity.h"
#include "gpu/core/errors.h"
#include "gpu/core/faults.h"
#include "gpu/core/team.h"

#include <algorithm>
#include <fmt/format.h>
#include <future>
#include <limits>
#include <mutex>
#include <optional>
#include <regex>
#include <set>

namespace evoscope {
namespace {

constexpr i64 pinnedBytes = 2 << 20;
constexpr int staticSharedBytes = 2048; // Left for the teams' own use.
constexpr int sharedBytesWithoutAsking = 48 * 1024 - staticSharedBytes;

/// Pinning memory is slow, and unpinning it waits for every stream, so a stream's buffer passes to the next one.
struct PinnedBuffers {
    std::mutex mutex;
    std::vector<char*> idle;
    int inUse = 0;

    char* take()
    {
        const std::scoped_lock lock(mutex);
        void* buffer = idle.empty() ? nullptr : idle.back();
        if (buffer)
            idle.pop_back();
        else
            EVO_CHECK(cudaHostAlloc(&buffer, pinnedBytes, cudaHostAllocPortable));
        ++inUse;
        return static_cast<char*>(buffer);
    }

    /// Returns whether that was the last in use.
    bool giveBack(char* buffer)
    {
        const std::scoped_lock lock(mutex);
        idle.push_back(buffer);
        return --inUse == 0;
    }
} pinnedBuffers;

std::string versionText(int version)
{
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}

/// If the program has no machine code for this card, the driver compiles each module when it is first used, which
/// would be in the middle of a run.
static void loadModules(const DeviceInfo& device)
{
    static std::mutex mutex;
    static std::set<int> loaded;
    const std::scoped_lock lock(mutex);
    if (loaded.contains(device.index))
        return;
    auto loading = std::async(std::launch::async, [&] {
        EVO_CHECK(cudaSetDevice(device.index));
        for (cudaFuncAttributes attributes{}; const void* kernel : kernelOfEachModule())
            EVO_CHECK(cudaFuncGetAttributes(&attributes, kernel));
    });
    std::optional<Activity> activity;
    if (loading.wait_for(std::chrono::seconds(1)) != std::future_status::ready)
        activity.emplace("Compiling for " + device.name + ", once, which can take a minute");
    loading.get();
    loaded.insert(device.index);
}

std::vector<const void*>& kernelOfEachModule()
{
    static std::vector<const void*> kernels;
    return kernels;
}

void failOnGpu(cudaError_t result, const std::string& message)
{
    constexpr std::array sticky{cudaErrorIllegalAddress,
                                cudaErrorLaunchTimeout,
                                cudaErrorAssert,
                                cudaErrorHardwareStackError,
                                cudaErrorIllegalInstruction,
                                cudaErrorMisalignedAddress,
                                cudaErrorInvalidAddressSpace,
                                cudaErrorInvalidPc,
                                cudaErrorLaunchFailure,
                                cudaErrorECCUncorrectable,
                                cudaErrorUnknown};
    cudaGetLastError(); // Otherwise the next launch would report it again.
    if (std::ranges::count(sticky, result) > 0)
        loseGpu(message + ".");
    throw DeviceError(message);
}

void checkCuda(cudaError_t result, const char* operation, const char* file, int line)
{
    if (result != cudaSuccess)
        failOnGpu(result, fmt::format("{} ({}) in {} at {}:{}", cudaGetErrorName(result), cudaGetErrorString(result),
                                      operation, file, line));
}

void checkLaunch(std::string_view launcher, const char* file, int line)
{
    const cudaError_t result = cudaGetLastError();
    if (result == cudaSuccess)
        return;
    // The whole name runs to hundreds of letters.
    static const std::regex kernel(R"(kernel = (?:withoutScratch<)?(?:\w+::)*(\w+))");
    std::cmatch match;
    std::regex_search(launcher.begin(), launcher.end(), match, kernel);
    // The failure of an earlier kernel shows only now.
    checkCuda(result, ("or before the kernel " + match.str(1)).c_str(), file, line);
}

std::vector<DeviceInfo> describeGpus()
{
    int driver = 0;
    EVO_CHECK(cudaDriverGetVersion(&driver));
    if (driver == 0)
        throw DeviceError("No NVIDIA driver was found. If this computer has an NVIDIA card, install its driver.");

    int count = 0;
    const cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaErrorInsufficientDriver)
        throw DeviceError(fmt::format("The NVIDIA driver supports CUDA {}, and this build needs {}. Update the driver.",
                                      versionText(driver), versionText(CUDART_VERSION)));
    if (result == cudaErrorNoDevice)
        throw DeviceError("The NVIDIA driver sees no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.");
    checkCuda(result, "cudaGetDeviceCount", __FILE__, __LINE__);

    std::vector<DeviceInfo> devices;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp card{};
        EVO_CHECK(cudaGetDeviceProperties(&card, index));
        DeviceInfo device{DeviceInfo::Kind::Cuda, index, card.name, i64(card.totalGlobalMem), card.multiProcessorCount};
        device.capability = card.major * 10 + card.minor;
        if (device.capability < 75)
            device.obstacle = fmt::format("{} has compute capability {}.{}. Use a card with 7.5 or later.", card.name,
                                          card.major, card.minor);
        devices.push_back(device);
    }
    return devices;
}

CudaStream::CudaStream(const DeviceInfo& device) : Stream(device)
{
    if (isGpuLost())
        loseGpu("The GPU has failed earlier.");
    EVO_CHECK(cudaSetDevice(device.index));
    loadModules(device);
    EVO_CHECK(cudaDeviceGetAttribute(&m_sharedLimit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device.index));
    m_sharedLimit -= staticSharedBytes;
    cudaFuncAttributes attributes{};
    EVO_CHECK(cudaFuncGetAttributes(&attributes, kernelOfEachModule().front()));
    m_hasClusters = attributes.ptxVersion >= 90;
    if (std::getenv("EVOSCOPE_SMALL_CARD")) { // Lets a large card test what a laptop's does.
        m_sharedLimit = sharedBytesWithoutAsking;
        m_hasClusters = false;
    }

    // Freed memory stays in the pool, so Thrust's temporary arrays cost no trip to the driver.
    EVO_CHECK(cudaDeviceGetDefaultMemPool(&m_pool, device.index));
    u64 keepAll = std::numeric_limits<u64>::max();
    EVO_CHECK(cudaMemPoolSetAttribute(m_pool, cudaMemPoolAttrReleaseThreshold, &keepAll));
    EVO_CHECK(cudaStreamCreateWithFlags(&m_handle, cudaStreamNonBlocking));
    m_pinned = pinnedBuffers.take();
}

CudaStream::~CudaStream()
{
    m_globalScratch = {};
    m_sideScratch = {};
    cudaStreamSynchronize(m_handle);
    if (m_event) {
        cudaStreamDestroy(m_sideHandle);
        cudaEventDestroy(m_event);
    }
    cudaStreamDestroy(m_handle);
    const bool isLast = pinnedBuffers.giveBack(m_pinned);
    cudaMemPoolTrimTo(m_pool, isLast ? 0 : device().memory / 16);
}

i64 CudaStream::bytesFree() const
{
    std::size_t free = 0;
    std::size_t total = 0;
    EVO_CHECK(cudaMemGetInfo(&free, &total));
    return i64(free);
}

void CudaStream::zeroAsync(void* device, i64 bytes)
{
    EVO_CHECK(cudaMemsetAsync(device, 0, bytes, m_handle));
}

void CudaStream::uploadAsync(void* device, const void* host, i64 bytes)
{
    if (bytes > 0)
        EVO_CHECK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, m_handle));
}

void CudaStream::downloadAsync(void* host, const void* device, i64 bytes)
{
    for (i64 done = 0; done < bytes;) {
        if (m_pinnedUsed == pinnedBytes)
            synchronize();
        const i64 piece = std::min(bytes - done, pinnedBytes - m_pinnedUsed);
        EVO_CHECK(cudaMemcpyAsync(m_pinned + m_pinnedUsed, static_cast<const char*>(device) + done, piece,
                                  cudaMemcpyDeviceToHost, m_handle));
        m_deliveries.push_back({static_cast<char*>(host) + done, m_pinnedUsed, piece});
        m_pinnedUsed += piece;
        done += piece;
    }
}

void CudaStream::synchronize()
{
    const std::vector<Delivery> deliveries = std::exchange(m_deliveries, {});
    m_pinnedUsed = 0;
    EVO_CHECK(cudaStreamSynchronize(m_handle));
    for (const Delivery& delivery : deliveries)
        std::memcpy(delivery.host, m_pinned + delivery.offset, delivery.bytes);
}

void CudaStream::synchronizeDevice()
{
    EVO_CHECK(cudaSetDevice(device().index));
    EVO_CHECK(cudaDeviceSynchronize());
}

void CudaStream::inParallel(const std::function<void()>& first, const std::function<void()>& second)
{
    if (!m_event) {
        EVO_CHECK(cudaStreamCreateWithFlags(&m_sideHandle, cudaStreamNonBlocking));
        EVO_CHECK(cudaEventCreateWithFlags(&m_event, cudaEventDisableTiming));
    }
    const auto putBehind = [&](cudaStream_t later, cudaStream_t earlier) {
        EVO_CHECK(cudaEventRecord(m_event, earlier));
        EVO_CHECK(cudaStreamWaitEvent(later, m_event));
    };
    const auto changeSides = [&] {
        std::swap(m_handle, m_sideHandle);
        std::swap(m_globalScratch, m_sideScratch);
    };
    putBehind(m_sideHandle, m_handle);
    changeSides();
    first(); // If it throws, the stream goes on as the side one, which is behind all earlier work.
    changeSides();
    second();
    putBehind(m_handle, m_sideHandle);
}

LaunchPlan CudaStream::plan(Grid grid, int lanes)
{
    if (isFaultDue(Fault::Kernel))
        return {}; // The driver refuses a launch of no threads.
    if (isFaultDue(Fault::Lost))
        setGate(reinterpret_cast<const int*>(sizeof(int))); // Reading it is an illegal access.

    const bool isCluster = lanes == lanesOfGrid;
    const int blocksOfCluster = isCluster ? (grid.lanes - 1) / lanesOfClusterBlock + 1 : 1;
    lanes = isCluster ? grid.lanes / blocksOfCluster : lanes;
    const i64 itemBytes = lanes < 32 ? lanes * grid.scratchBytes : Arena::bytesFor<char>(grid.scratchBytes);

    // Threads that diverge slow each other down, so items too few to fill the device are spread over partial warps.
    constexpr i64 schedulersOfProcessor = 4;
    const i64 spread = lanes * (grid.count / (schedulersOfProcessor * device().processors) + 1);
    const int usual = std::max(lanes, (itemBytes > 0 && lanes < 32) || itemBytes > 4096 || isCluster ? 32 : 64);
    const int threads = spread < 32 ? int(spread) : usual;
    const int itemsPerBlock = threads / lanes;
    const i64 blocks = (grid.count + itemsPerBlock - 1) / itemsPerBlock * blocksOfCluster;
    const i64 blockBytes = itemBytes * itemsPerBlock;
    // A large block of shared memory pays only if it does not make blocks wait for each other. The widest do anyway.
    const bool crowds = threads < 1024 && !isCluster && blockBytes > sharedBytesWithoutAsking &&
                        blocks > device().processors * (m_sharedLimit / blockBytes);
    Items items{grid.count, itemBytes, nullptr, gate()};
    if (blockBytes <= m_sharedLimit && !crowds) {
        const int toAskFor = blockBytes > sharedBytesWithoutAsking ? m_sharedLimit : 0;
        return {unsigned(blocks), unsigned(threads), unsigned(blockBytes), items, toAskFor, unsigned(blocksOfCluster)};
    }

    const i64 affordable = std::max<i64>(1, device().memory / 16 / blockBytes);
    const i64 resident = std::min({blocks, affordable, i64(device().processors) * (isCluster ? 1 : 1024 / threads)});
    items.globalScratch = globalScratch(resident * blockBytes);
    return {unsigned(resident), unsigned(threads), 0, items};
}

void CudaStream::launch(const void* kernel, const LaunchPlan& plan, const void** arguments)
{
    if (plan.sharedToAskFor > 0)
        EVO_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, plan.sharedToAskFor));
    // The kernel waits for the one before by itself, which shortens the gap between them.
    cudaLaunchAttribute attribute{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = 1;
    if (plan.blocksOfCluster > 1) {
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {plan.blocksOfCluster, 1, 1};
    }
    const cudaLaunchConfig_t launch{plan.blocks, plan.threads, plan.sharedBytes, m_handle, &attribute, m_hasClusters};
    cudaLaunchKernelExC(&launch, kernel, const_cast<void**>(arguments));
}

char* CudaStream::globalScratch(i64 bytes)
{
    if (m_globalScratch.size() < bytes)
        m_globalScratch = DeviceArray<char>(*this, bytes);
    return m_globalScratch.data();
}

void* CudaStream::acquire(i64 bytes)
{
    void* memory = nullptr;
    const cudaError_t result =
        isFaultDue(Fault::Allocation) ? cudaErrorMemoryAllocation : cudaMallocAsync(&memory, bytes, m_handle);
    if (result == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        throw OutOfMemory(device().name, bytes);
    }
    checkCuda(result, "cudaMallocAsync", __FILE__, __LINE__);
    return memory;
}

void CudaStream::release(void* memory) noexcept
{
    cudaFreeAsync(memory, m_handle); // A failure here is sticky, so the next checked call reports it.
}

}
