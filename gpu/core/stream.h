#pragma once

#include "gpu/core/portable.h"

#include <functional>
#include <string>
#include <utility>

namespace evoscope {

struct DeviceInfo {
    enum class Kind { Cpu, Cuda };

    Kind kind = Kind::Cpu;
    int index = 0;
    std::string name;
    i64 memory = 0;
    int processors = 0;   ///< Threads of a CPU; multiprocessors of a GPU.
    std::string obstacle; ///< Why it cannot be used, and the remedy. Empty if it can.
    int capability = 0;   ///< Of a GPU: 90 is 9.0.

    bool isGpu() const { return kind == Kind::Cuda; }
    std::string id() const { return isGpu() ? "cuda:" + std::to_string(index) : "cpu"; }
};

/// The items of a launch.
struct Grid {
    i64 count = 1;
    i64 scratchBytes = 0; ///< For each lane or team: shared memory where it fits, else global. It starts undefined.
    int lanes = 0;        ///< Of a cluster, whose blocks each have that much scratch memory.
};

/// An ordered queue of work on one device, and that device's memory. One thread uses it at a time.
class Stream {
public:
    explicit Stream(DeviceInfo device) : m_device(std::move(device)) {}
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    virtual ~Stream() = default;

    const DeviceInfo& device() const { return m_device; }
    i64 bytesInUse() const { return m_bytesInUse; }
    virtual i64 bytesFree() const = 0;

    void* allocate(i64 bytes)
    {
        void* memory = acquire(bytes);
        m_bytesInUse += bytes;
        return memory;
    }

    void deallocate(void* memory, i64 bytes) noexcept
    {
        release(memory);
        m_bytesInUse -= bytes;
    }

    virtual void zeroAsync(void* device, i64 bytes) = 0;
    /// `host` may be reused as soon as this returns.
    virtual void uploadAsync(void* device, const void* host, i64 bytes) = 0;
    /// `host` must stay alive until synchronize(), which fills it.
    virtual void downloadAsync(void* host, const void* device, i64 bytes) = 0;
    virtual void synchronize() = 0;

    /// Also waits for the work that other libraries have queued on this device.
    virtual void synchronizeDevice() {}

    /// Queues the work of both, which must be independent. A GPU does it at the same time, if it has the room.
    virtual void inParallel(const std::function<void()>& first, const std::function<void()>& second)
    {
        first();
        second();
    }

    /// Kernels do nothing while the device word that was the gate at their launch is non-zero. That lets the device
    /// end a batch of generations early, without a trip to the host.
    const int* gate() const { return m_gate; }
    void setGate(const int* gate) { m_gate = gate; }

    /// How long episodes may go on before they give the device back. A card that drives a display ends any kernel
    /// that takes a few seconds.
    i64 sliceNanoseconds() const { return m_sliceNanoseconds; }
    void setSliceNanoseconds(i64 nanoseconds) { m_sliceNanoseconds = nanoseconds; }

private:
    virtual void* acquire(i64 bytes) = 0;
    virtual void release(void* memory) noexcept = 0;

    DeviceInfo m_device;
    i64 m_bytesInUse = 0;
    const int* m_gate = nullptr;
    i64 m_sliceNanoseconds = 200'000'000;
};

}
