#pragma once

#include "gpu/core/snapshot.h"

#include <array>

namespace evoscope {

/// A short vector for a genome. Similar genomes have vectors that lie near each other.
struct Traits {
    static constexpr int count = 32;

    std::array<float, count> values{};

    /// Hashes a part of the genome, such as an edge, onto one of the values.
    void add(u64 part, float amount)
    {
        const u64 hash = scramble(part);
        values[hash % count] += hash >> 63 ? amount : -amount;
    }
};

/// Gives the members their places, along the two directions in which they differ most. The axes turn only a little
/// from `earlierAxes`, which are those of the snapshot before or empty, so that the map is steady.
void placeOnMap(Snapshot& snapshot, const Problem& problem, const std::vector<float>& earlierAxes);

}
