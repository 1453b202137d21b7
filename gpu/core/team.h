#pragma once

// Teams of lanes that cooperate on one item. NVRTC reads this header too.

#include "gpu/core/portable.h"

namespace evoscope {

/// The indices that one lane takes of a range shared by its team.
struct Share {
    int index, limit, step;

    EVO_SHARED Share begin() const { return *this; }
    EVO_SHARED int end() const { return limit; }
    EVO_SHARED int operator*() const { return index; }
    EVO_SHARED void operator++() { index += step; }
    EVO_SHARED bool operator!=(int last) const { return index < last; }
};

/// A cluster with more lanes than this has several blocks.
inline constexpr int lanesOfClusterBlock = 256;

struct Scan {
    int before; ///< The sum over the lanes of lower rank.
    int total;
};

/// Hands out a team's scratch memory, array by array.
class Arena {
public:
    EVO_SHARED explicit Arena(void* memory) : m_next(static_cast<char*>(memory)) {}

    template <class T>
    EVO_SHARED static constexpr i64 bytesFor(i64 count)
    {
        return (count * i64(sizeof(T)) + 15) / 16 * 16;
    }

    template <class T>
    EVO_SHARED T* take(i64 count)
    {
        T* taken = reinterpret_cast<T*>(m_next);
        m_next += bytesFor<T>(count);
        return taken;
    }

private:
    char* m_next;
};

}

#ifdef __CUDACC__
#include "gpu/core/cuda/cluster.cuh"
#include "gpu/core/cuda/team.cuh"
#else
#include "gpu/core/cpu/team.h"
#endif

namespace evoscope::inline EVO_BACKEND {

/// Calls `keep(index, place)` for each index in [0, count) that is `wanted`, with places counted from 0 in index
/// order, and returns how many there were.
template <class Team, class Wanted, class Keep>
EVO_DEVICE int compact(const Team& team, int count, Wanted wanted, Keep keep)
{
    int kept = 0;
    for (int first = 0; first < count; first += team.size()) {
        const int index = first + team.rank();
        const bool taken = index < count && wanted(index);
        const Scan scan = team.count(taken);
        if (taken)
            keep(index, kept + scan.before);
        kept += scan.total;
    }
    team.sync();
    return kept;
}

template <class Team, class T>
EVO_DEVICE void copyTogether(const Team& team, Span<T> from, T* to)
{
    for (const int i : team.share(int(from.size)))
        to[i] = from[i];
}

}
