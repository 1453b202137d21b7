#include "gpu/core/cpu/cpu_stream.h"

#include "gpu/core/cpu/machine.h"
#include "gpu/core/errors.h"
#include "gpu/core/faults.h"

#include <algorithm>
#include <memory>
#include <sys/mman.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

namespace evoscope {
namespace {

constexpr std::align_val_t cacheLine{64};

void* threadScratch(i64 bytes)
{
    thread_local std::vector<std::max_align_t> scratch;
    scratch.resize(std::max(scratch.size(), bytes / sizeof(std::max_align_t) + 1));
    return scratch.data();
}

}

DeviceInfo describeCpu()
{
    return {.name = processorName(),
            .memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE),
            .processors = tbb::info::default_concurrency()};
}

struct CpuStream::Threads {
    explicit Threads(int count) : arena(count) {}

    tbb::task_arena arena;
};

CpuStream::CpuStream(const DeviceInfo& device) : Stream(device), m_threads(std::make_unique<Threads>(device.processors))
{
}

CpuStream::~CpuStream() = default;

i64 CpuStream::bytesFree() const
{
    return std::min(device().memory, memoryToSpare());
}

void CpuStream::zeroAsync(void* device, i64 bytes)
{
    // Pages that are handed back come again as zeros when they are first used, so a large array costs nothing yet.
    const auto page = std::size_t(sysconf(_SC_PAGE_SIZE));
    char* const first = static_cast<char*>(device);
    void* pages = first;
    auto rest = std::size_t(bytes);
    if (bytes >= 16 << 20 && std::align(page, page, pages, rest) &&
        madvise(pages, rest - rest % page, MADV_DONTNEED) == 0) {
        std::fill(first, static_cast<char*>(pages), 0);
        std::fill(first + bytes - rest % page, first + bytes, 0);
    } else {
        std::fill_n(first, bytes, 0);
    }
}

void CpuStream::uploadAsync(void* device, const void* host, i64 bytes)
{
    std::copy_n(static_cast<const char*>(host), bytes, static_cast<char*>(device));
}

void CpuStream::downloadAsync(void* host, const void* device, i64 bytes)
{
    std::copy_n(static_cast<const char*>(device), bytes, static_cast<char*>(host));
}

void CpuStream::parallelFor(i64 count, i64 grain, i64 scratchBytes, const std::function<void(i64, i64, void*)>& work)
{
    if (isGated())
        return;
    if (isFaultDue(Fault::Kernel))
        throw DeviceError("A kernel failed, as EVOSCOPE_FAULT asked.");
    if (isFaultDue(Fault::Lost))
        loseGpu("The device was lost, as EVOSCOPE_FAULT asked.");
    if (count <= grain || device().processors == 1) {
        work(0, count, threadScratch(scratchBytes));
        return;
    }
    execute([&] {
        tbb::parallel_for(tbb::blocked_range<i64>(0, count, grain),
                          [&](const auto& piece) { work(piece.begin(), piece.end(), threadScratch(scratchBytes)); });
    });
}

void CpuStream::execute(const std::function<void()>& work)
{
    m_threads->arena.execute(work);
}

void* CpuStream::acquire(i64 bytes)
{
    void* memory = isFaultDue(Fault::Allocation) ? nullptr : ::operator new(bytes, cacheLine, std::nothrow);
    if (!memory)
        throw OutOfMemory("This computer", bytes);
    return memory;
}

void CpuStream::release(void* memory) noexcept
{
    ::operator delete(memory, cacheLine);
}

}
