#include "gpu/core/devices.h"

#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#ifdef EVOSCOPE_HAS_CUDA
#include "gpu/core/cuda/cuda_stream.h"
#endif

#include <mutex>
#include <set>

namespace evoscope {
namespace {

std::vector<DeviceInfo> listGpus()
{
    const auto none = [](const std::string& why) {
        return std::vector<DeviceInfo>{{.kind = DeviceInfo::Kind::Cuda, .name = "No GPU", .obstacle = why}};
    };
#ifdef EVOSCOPE_HAS_CUDA
    try {
        static const std::vector<DeviceInfo> gpus = describeGpus(); // Asking takes longer than a small run.
        return gpus;
    } catch (const DeviceError& error) {
        return none(error.what());
    }
#else
    return none("Evoscope was built without CUDA. With an NVIDIA card, install the CUDA Toolkit and build again.");
#endif
}

std::unique_ptr<Stream> makeStream(const DeviceInfo& device)
{
    if (!device.obstacle.empty())
        throw DeviceError(device.obstacle);
#ifdef EVOSCOPE_HAS_CUDA
    if (device.isGpu())
        return std::make_unique<CudaStream>(device);
#endif
    return std::make_unique<CpuStream>(device);
}

std::unique_ptr<Stream> openChecked(const DeviceInfo& device)
{
    static std::mutex mutex;
    static std::set<std::string> passed;

    auto stream = makeStream(device);
    const std::scoped_lock lock(mutex);
    if (!passed.contains(device.id())) {
        constexpr int quickSize = 10'000;
        requirePassed(device, EVO_FOR_DEVICE(device, selfCheck)(*stream, quickSize));
        passed.insert(device.id());
    }
    return stream;
}

std::unique_ptr<Stream> openGpu(const std::string& name)
{
    const std::vector<DeviceInfo> gpus = listGpus();
    std::vector<std::string> ids;
    for (const DeviceInfo& gpu : gpus) {
        if (gpu.id() == name || (name == "cuda" && gpu.obstacle.empty()))
            return openChecked(gpu);
        if (gpu.obstacle.empty())
            ids.push_back(gpu.id());
    }
    if (ids.empty())
        throw DeviceError(gpus.front().obstacle);
    throw InputError("There is no device " + inQuotes(name) + ". This computer has " + joined(ids) + " and cpu.");
}

}

std::vector<DeviceInfo> listDevices()
{
    std::vector<DeviceInfo> devices = listGpus();
    devices.insert(devices.begin(), describeCpu());
    return devices;
}

OpenedDevice openDevice(const DeviceRequest& request)
{
    const std::string& name = request.name;
    if (name == "cuda" || (name.starts_with("cuda:") && parseInteger(name.substr(5))))
        return {openGpu(name)};
    if (name != "auto" && name != "cpu")
        throw InputError("The device must be auto, cpu, cuda or cuda:N, not " + inQuotes(name) + ".");

    std::string whyNotGpu;
    try {
        if (name == "auto")
            return {openGpu("cuda")};
    } catch (const DeviceError& error) {
        whyNotGpu = error.what();
    }
    static const DeviceInfo wholeCpu = describeCpu();
    DeviceInfo cpu = wholeCpu;
    if (request.threads > 0)
        cpu.processors = std::min(cpu.processors, request.threads);
    return {openChecked(cpu), whyNotGpu};
}

std::vector<Check> checkDevice(const DeviceInfo& device, int size)
{
    return EVO_FOR_DEVICE(device, selfCheck)(*makeStream(device), size);
}

void requirePassed(const DeviceInfo& device, const std::vector<Check>& checks)
{
    std::vector<std::string> failed;
    for (const Check& check : checks) {
        if (!check.passed)
            failed.push_back(check.name);
    }
    if (!failed.empty())
        throw DeviceError(device.name + " gives wrong answers for " + joined(failed) +
                          ", so it is not used. Update the driver and the CUDA Toolkit, and build again.");
}

}
