#pragma once

#include "gpu/core/snapshot.h"

namespace evoscope {

/// Bytes by generation.
using Inventory = std::map<i64, i64>;

struct Allowance {
    std::size_t count;
    i64 bytes; ///< Not counting the newest.
};

inline constexpr Allowance snapshotAllowance{1000, 32 << 20};
inline constexpr Allowance checkpointAllowance{32, 32 << 20};

/// Removes entries until the rest are within the allowance, and returns their generations. The newest always stays.
/// The others are spread over the run, more densely near its start, where most changes.
std::vector<i64> thin(Inventory& inventory, Allowance allowance);

void thin(Snapshots& snapshots);

}
