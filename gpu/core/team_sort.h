#pragma once

#include "gpu/core/team.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {

/// Sorts keys that the team has just written, and leaves them visible to all its lanes.
template <class Team>
EVO_DEVICE void sortTogether(const Team& team, u64* keys, int count)
{
    team.sync();
    if constexpr (Team::size() == 1) {
        std::sort(keys, keys + count);
    } else {
        // A bitonic network in which every comparison points the same way, so the count need not be a power of two.
        for (int width = 2; width / 2 < count; width *= 2) {
            for (int mask = width - 1, half = width / 2; half > 0; mask = half /= 2) {
                for (const int low : team.share(count)) {
                    if (const int high = low ^ mask; high > low && high < count && keys[high] < keys[low])
                        exchange(keys[low], keys[high]);
                }
                team.sync();
            }
        }
    }
}

}
