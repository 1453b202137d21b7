#pragma once

#include "gpu/core/launch.h"

namespace evoscope::inline EVO_BACKEND {

/// A kernel, because a closed gate must stop the copy too.
template <class From, class To = From>
EVO_DEVICE void copyCell(i64 cell, Span<From> from, Span<To> to)
{
    to[cell] = from[cell];
}

/// A kernel, for each cell of `to`, which gets the `chosen` rows of `from`.
template <class T>
EVO_DEVICE void gatherCell(i64 cell, Span<T> from, Span<int> chosen, Span<T> to)
{
    const i64 width = to.size / chosen.size;
    to[cell] = from[chosen[cell / width] * width + cell % width];
}

template <class T>
std::vector<T> downloadRows(Stream& stream, Span<T> rows, i64 width, const std::vector<int>& chosen)
{
    const DeviceArray<int> indices = upload(chosen, stream);
    const DeviceArray<T> gathered(stream, indices.size() * width);
    forEach<gatherCell<T>>(stream, gathered.size(), rows, view(indices), view(gathered));
    return download(gathered, stream);
}

}
