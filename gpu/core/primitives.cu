#include "gpu/core/primitives.h"

#include "gpu/core/errors.h"
#include "gpu/core/launch.h"

#include <thrust/execution_policy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

namespace evoscope::inline EVO_BACKEND {
namespace {

#ifdef __CUDACC__

struct StreamAllocator {
    using value_type = char;

    Stream& stream;

    char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(stream.allocate(bytes)); }
    void deallocate(char* memory, std::size_t bytes) { stream.deallocate(memory, bytes); }
};

void withPolicy(Stream& stream, i64, const auto& algorithm)
{
    StreamAllocator allocator{stream};
    try {
        algorithm(thrust::cuda::par_nosync(allocator).on(native(stream).handle()));
    } catch (const thrust::system_error& error) {
        failOnGpu(cudaError_t(error.code().value()), std::string("Thrust: ") + error.what());
    }
}

#else

void withPolicy(Stream& stream, i64 count, const auto& algorithm)
{
    constexpr i64 worthThreads = 50'000;
    if (count < worthThreads || stream.device().processors == 1)
        algorithm(thrust::host);
    else
        native(stream).execute([&] { algorithm(thrust::device); });
}

#endif

}

template <class Key>
void sortByKeyAsync(Stream& stream, Span<Key> keys, Span<int> values)
{
    withPolicy(stream, keys.size,
               [&](auto policy) { thrust::stable_sort_by_key(policy, keys.begin(), keys.end(), values.begin()); });
}

template void sortByKeyAsync(Stream&, Span<u8>, Span<int>);
template void sortByKeyAsync(Stream&, Span<u32>, Span<int>);
template void sortByKeyAsync(Stream&, Span<i64>, Span<int>);

void inclusiveScanAsync(Stream& stream, Span<i64> values)
{
    withPolicy(stream, values.size,
               [&](auto policy) { thrust::inclusive_scan(policy, values.begin(), values.end(), values.begin()); });
}

RunLengths<Host> runLengths(Stream& stream, Span<int> keys)
{
    const RunLengths<Device> runs{{stream, keys.size}, {stream, keys.size}};
    i64 count = 0;
    withPolicy(stream, keys.size, [&](auto policy) {
        const auto ends = thrust::reduce_by_key(policy, keys.begin(), keys.end(), thrust::constant_iterator<int>(1),
                                                runs.keys.data(), runs.lengths.data());
        count = ends.first - runs.keys.data();
    });
    return download(RunLengths<View>{{runs.keys.data(), count}, {runs.lengths.data(), count}}, stream);
}

}
