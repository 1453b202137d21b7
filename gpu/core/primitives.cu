#include "gpu/core/primitives.h"

#include "gpu/core/errors.h"
#include "gpu/core/launch.h"

#include <thrust/execution_policy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

#ifdef __CUDACC__
#include <cub/block/block_radix_sort.cuh>
#endif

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

// A radix sort is seven launches however few the keys are. Up to some tens of thousands, two are enough: blocks sort
// tiles, and then each key counts those that come before it in the other tiles.
constexpr int keysOfLane = 4;
constexpr int sortedTile = keysOfLane * Block::size();
constexpr int mostSortedInTiles = 32 * sortedTile;

template <class Key>
using TileSort = cub::BlockRadixSort<Key, Block::size(), keysOfLane, int>;

/// A single tile is sorted in place.
template <class Key>
struct SortedTiles {
    Key* keys;
    int* values;
};

template <class Key>
__device__ void sortTile(const Block& team, int tile, Span<Key> keys, Span<int> values, SortedTiles<Key> tiles)
{
    constexpr auto last = Key(sizeof(Key) == 8 ? ~0UL >> 1 : ~0U);
    __shared__ typename TileSort<Key>::TempStorage storage;
    const int first = tile * sortedTile + keysOfLane * team.rank();
    Key ownKeys[keysOfLane];
    int ownValues[keysOfLane];
    for (int own = 0; own < keysOfLane; ++own) {
        ownKeys[own] = first + own < keys.size ? keys[first + own] : last;
        ownValues[own] = first + own < keys.size ? values[first + own] : 0;
    }
    TileSort<Key>(storage).Sort(ownKeys, ownValues);
    for (int own = 0; own < keysOfLane; ++own) {
        if (first + own < keys.size) {
            tiles.keys[first + own] = ownKeys[own];
            tiles.values[first + own] = ownValues[own];
        }
    }
}

/// A lane for each of 32 neighbours, which search alike, and a warp for each tile.
template <class Key>
__device__ void mergeTiles(const Block& team, int chunk, Span<Key> keys, Span<int> values, SortedTiles<Key> tiles)
{
    int* const places = team.scratch().take<int>(32);
    const int index = 32 * chunk + Warp::rank();
    const Key key = tiles.keys[lesser(index, int(keys.size) - 1)];
    if (team.rank() < 32)
        places[team.rank()] = index % sortedTile;
    team.sync();
    for (const int tile : team.shareByWarp(int(keys.size - 1) / sortedTile + 1)) {
        const Key* const others = tiles.keys + tile * sortedTile;
        const bool isLater = tile > index / sortedTile; // Equal keys keep their order.
        const int count = tile == index / sortedTile ? 0 : lesser(sortedTile, int(keys.size) - tile * sortedTile);
        team.add(places[Warp::rank()], firstWhere(count, [&](int other) {
                     return (others[other] > key) | (isLater & (others[other] == key));
                 }));
    }
    team.sync();
    if (team.rank() < 32 && index < keys.size) {
        keys[places[team.rank()]] = key;
        values[places[team.rank()]] = tiles.values[index];
    }
}

template <class Key>
void sortInTiles(Stream& stream, Span<Key> keys, Span<int> values)
{
    const i64 count = (keys.size + sortedTile - 1) / sortedTile;
    SortedTiles<Key> tiles{keys.data, values.data};
    if (count > 1) {
        char* const scratch = reinterpret_cast<char*>(native(stream).globalScratch(12 * keys.size));
        tiles = {reinterpret_cast<Key*>(scratch), reinterpret_cast<int*>(scratch + 8 * keys.size)};
    }
    forEachBlock<sortTile<Key>>(stream, {count}, keys, values, tiles);
    forEachBlock<mergeTiles<Key>>(stream, {count > 1 ? (keys.size + 31) / 32 : 0, 4 * 32}, keys, values, tiles);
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
#ifdef __CUDACC__
    if (keys.size <= mostSortedInTiles)
        return sortInTiles(stream, keys, values);
#endif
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
