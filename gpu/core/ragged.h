#pragma once

#include "gpu/core/deep_copy.h"

#include <algorithm>

namespace evoscope {

/// Rows of different lengths, end to end.
template <class Memory, class T>
struct Ragged {
    Array<Memory, T> values;
    Array<Memory, i64> ends; ///< Where each row stops in `values`.

    static void fields(auto visit, auto&... self)
    {
        visit("values", self.values...);
        visit("ends", self.ends...);
    }
};

template <class T>
EVO_SHARED Span<T> rowOf(const Ragged<View, T>& rows, i64 index)
{
    const i64 first = index > 0 ? rows.ends[index - 1] : 0;
    return rows.values.slice(first, rows.ends[index] - first);
}

template <class T>
std::vector<T> rowOf(const Ragged<Host, T>& rows, i64 index)
{
    const Span<T> row = rowOf(view(rows), index);
    return {row.begin(), row.end()};
}

template <class T>
void appendRow(Ragged<Host, T>& rows, const auto& row)
{
    rows.values.insert(rows.values.end(), row.begin(), row.end());
    rows.ends.push_back(rows.values.size());
}

/// Whether every row lies within the values.
template <class T>
bool isSound(const Ragged<Host, T>& rows)
{
    if (rows.ends.empty())
        return rows.values.empty();
    return rows.ends.front() >= 0 && std::ranges::is_sorted(rows.ends) && rows.ends.back() == i64(rows.values.size());
}

}
