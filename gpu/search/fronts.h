#pragma once

#include "gpu/core/deep_copy.h"
#include "gpu/core/measures.h"

namespace evoscope {

/// A point's objectives, turned so that lower is better. Those that a problem lacks are 0. For a point that is
/// infeasible or has failed, all are infinite.
struct alignas(16) Costs {
    float values[VarietyMeasures::most];

    EVO_SHARED bool isValid() const { return values[0] < INFINITY; }

    /// Whether it is at least as good in all objectives but the first.
    EVO_SHARED bool coversRestOf(const Costs& other) const
    {
        return (values[1] <= other.values[1]) & (values[2] <= other.values[2]) & (values[3] <= other.values[3]);
    }
};

/// Points in their fronts. Of equal points, each is in the front after the one before it.
struct Fronts {
    Span<Costs> costs;
    Span<int> fronts;     ///< Of each valid point; 0 if no other dominates it.
    Span<float> crowding; ///< How far apart its neighbours in its front are.
    Span<int> orders;     ///< A row for each objective, with all points from the best up.

    EVO_SHARED Span<int> orderBy(int objective) const { return orders.row(objective, costs.size); }
};

/// What a tile of points could do to a later one.
struct TileSummary {
    Costs lowest;
    int lastFront;
};

inline namespace EVO_BACKEND {

/// Non-dominated sorting and crowding distances. It queues all its work on the device.
class FrontSorter {
public:
    static double bytesNeeded(int points) { return 64.0 * points; }

    FrontSorter(Stream& stream, int mostPoints, int objectives);

    /// The result lasts until the next call.
    Fronts sort(Span<Costs> costs);

private:
    Stream& m_stream;
    int m_objectives;
    DeviceArray<int> m_fronts;
    DeviceArray<float> m_crowding;
    DeviceArray<int> m_orders;
    DeviceArray<u32> m_keys;
    DeviceArray<Costs> m_sortedCosts;
    DeviceArray<int> m_sorted; ///< The fronts of those, and later the points of each front in turn.
    DeviceArray<TileSummary> m_summary;
};

}
}
