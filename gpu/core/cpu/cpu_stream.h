#pragma once

#include "gpu/core/stream.h"

#include <functional>
#include <memory>

namespace evoscope {

DeviceInfo describeCpu();

/// Runs each launch at once, on as many threads as its device has processors.
class CpuStream final : public Stream {
public:
    explicit CpuStream(const DeviceInfo& device);
    ~CpuStream() override;

    i64 bytesFree() const override;
    void zeroAsync(void* device, i64 bytes) override;
    void uploadAsync(void* device, const void* host, i64 bytes) override;
    void downloadAsync(void* host, const void* device, i64 bytes) override;
    void synchronize() override {}

    bool isGated() const { return gate() && *gate() != 0; }

    /// Calls `work(first, last, scratch)` for pieces of [0, count) of about `grain` indices or more.
    void parallelFor(i64 count, i64 grain, i64 scratchBytes, const std::function<void(i64, i64, void*)>& work);

    /// Confines the parallel algorithms inside `work` to this stream's threads.
    void execute(const std::function<void()>& work);

private:
    void* acquire(i64 bytes) override;
    void release(void* memory) noexcept override;

    struct Threads;
    std::unique_ptr<Threads> m_threads;
};

}
