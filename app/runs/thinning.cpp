#include "app/runs/thinning.h"

#include <numeric>

namespace evoscope {
namespace {

Inventory::iterator leastMissed(Inventory& inventory)
{
    const auto last = double(inventory.rbegin()->first);
    const auto place = [&](Inventory::iterator entry) {
        return std::sqrt(double(entry->first) / last) + std::log1p(double(entry->first)) / std::log1p(last) / 4;
    };
    auto choice = inventory.begin();
    double narrowest = INFINITY;
    for (auto entry = std::next(inventory.begin()); std::next(entry) != inventory.end(); ++entry) {
        if (const double gap = place(std::next(entry)) - place(std::prev(entry)); gap < narrowest) {
            narrowest = gap;
            choice = entry;
        }
    }
    return choice;
}

}

std::vector<i64> thin(Inventory& inventory, Allowance allowance)
{
    if (inventory.size() < 2)
        return {};
    i64 bytes = std::accumulate(inventory.begin(), std::prev(inventory.end()), i64(0),
                                [](i64 sum, const auto& entry) { return sum + entry.second; });
    std::vector<i64> removed;
    while (inventory.size() > 1 && (inventory.size() > allowance.count || bytes > allowance.bytes)) {
        const auto entry = leastMissed(inventory);
        removed.push_back(entry->first);
        bytes -= entry->second;
        inventory.erase(entry);
    }
    return removed;
}

void thin(Snapshots& snapshots)
{
    Inventory inventory;
    for (const auto& [generation, snapshot] : snapshots)
        inventory.emplace_hint(inventory.end(), generation,
                               bytesOf(*snapshot) + snapshot->details.bytes + i64(sizeof(Snapshot)));
    for (const i64 generation : thin(inventory, snapshotAllowance))
        snapshots.erase(generation);
}

}
