#pragma once

#include "gpu/core/deep_copy.h"

// The few calls that need Thrust, which is slow to compile.
namespace evoscope {

template <class Memory>
struct RunLengths {
    Array<Memory, int> keys;
    Array<Memory, int> lengths;

    static void fields(auto visit, auto&... self)
    {
        visit("keys", self.keys...);
        visit("lengths", self.lengths...);
    }
};

/// Ascending keys are descending numbers, and what is not finite comes last.
EVO_SHARED inline u32 descendingKey(float number)
{
    if (!(fabsf(number) < INFINITY))
        return ~0U;
    const auto bits = bitCast<u32>(number + 0.0f);
    return bits >> 31 ? bits : ~bits & 0x7fffffff;
}

inline namespace EVO_BACKEND {

/// Stable and ascending, for u8, u32 and i64 keys. It may ignore the stream's gate, so give it only scratch arrays.
template <class Key>
void sortByKeyAsync(Stream& stream, Span<Key> keys, Span<int> values);

void inclusiveScanAsync(Stream& stream, Span<i64> values);

/// Each run of equal keys, and its length.
RunLengths<Host> runLengths(Stream& stream, Span<int> keys);

inline RunLengths<Host> runLengths(Stream& stream, const DeviceArray<int>& keys)
{
    return runLengths(stream, view(keys));
}

}
}
