#include "gpu/core/self_check.h"

#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"
#include "gpu/core/ragged.h"
#include "gpu/core/random.h"

#include <map>
#include <numeric>

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr u64 checkSeed = 0x1234'5678'9abc'def0;

EVO_DEVICE void draw(int index, Span<u32> words)
{
    words[index] = Random(checkSeed, 0, index, Purpose::Check).bits();
}

EVO_DEVICE void addRowNumber(const Warp& team, int index, Ragged<View, u32> rows)
{
    const Span<u32> row = rowOf(rows, index);
    for (const int i : team.share(int(row.size)))
        row[i] += index;
}

bool drawsAgree(Stream& stream, const std::vector<u32>& words)
{
    const DeviceArray<u32> drawn(stream, i64(words.size()));
    forEach<draw>(stream, drawn.size(), view(drawn));
    return download(drawn, stream) == words;
}

bool deepCopyAgrees(Stream& stream, const std::vector<u32>& words)
{
    Ragged<Host, u32> rows;
    std::vector<u32> expected;
    for (u32 index = 0; expected.size() + index <= words.size(); ++index) {
        const Span<u32> row = view(words).slice(i64(expected.size()), index);
        appendRow(rows, row);
        for (const u32 word : row)
            expected.push_back(word + index);
    }
    const auto copy = upload(rows, stream);
    forEachWarp<addRowNumber>(stream, {copy.ends.size()}, view(copy));
    const auto returned = download(copy, stream);
    return returned.values == expected && returned.ends == rows.ends;
}

template <class Key>
bool sortAgrees(Stream& stream, const std::vector<u32>& words)
{
    const std::vector<Key> keys(words.begin(), words.end());
    std::vector<int> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    const auto deviceKeys = upload(keys, stream);
    const auto deviceOrder = upload(order, stream);
    sortByKeyAsync(stream, view(deviceKeys), view(deviceOrder));
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    return download(deviceOrder, stream) == order;
}

bool scanAgrees(Stream& stream, const std::vector<u32>& words)
{
    std::vector<i64> sums(words.begin(), words.end());
    const auto deviceSums = upload(sums, stream);
    inclusiveScanAsync(stream, view(deviceSums));
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    return download(deviceSums, stream) == sums;
}

bool runLengthsAgree(Stream& stream, const std::vector<u32>& words)
{
    std::map<int, int> counts;
    for (const u32 word : words)
        ++counts[int(word % 97)];
    std::vector<int> keys;
    RunLengths<Host> expected;
    for (const auto& [key, count] : counts) {
        keys.insert(keys.end(), count, key);
        expected.keys.push_back(key);
        expected.lengths.push_back(count);
    }
    const RunLengths<Host> found = runLengths(stream, upload(keys, stream));
    return found.keys == expected.keys && found.lengths == expected.lengths;
}

}

std::vector<Check> selfCheck(Stream& stream, int size)
{
    std::vector<u32> words(size);
    for (int index = 0; index < size; ++index)
        words[index] = u32(drawOnHost(checkSeed, 0, index, Purpose::Check) >> 32);
    constexpr u64 publishedPhiloxOfZero = 0x6627e8d5'e169c58d;
    return {
        {"random numbers", drawOnHost(0, 0, 0, Purpose::Check) == publishedPhiloxOfZero && drawsAgree(stream, words)},
        {"deep copy", deepCopyAgrees(stream, words)},
        {"sort", sortAgrees<u8>(stream, words) && sortAgrees<u32>(stream, words) && sortAgrees<i64>(stream, words)},
        {"scan", scanAgrees(stream, words)},
        {"run lengths", runLengthsAgree(stream, words)}};
}

}
