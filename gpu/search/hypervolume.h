#pragma once

#include "gpu/search/fronts.h"

namespace evoscope {

/// Points of which none dominates another, and none lies beyond the reference.
struct ListedFront {
    int objectives;
    const Costs* reference;
    const i64* size;
    Span<Costs> points; ///< A row for each objective, which lists them in its order. Rows have room to spare.

    EVO_SHARED Span<Costs> by(int objective) const { return points.row(objective, points.size / objectives); }
};

/// The volume that a front dominates is cut into slabs across its third and fourth objectives, and each slab's
/// area is swept along the first. That is exact while every point begins a slab of its own, and otherwise a little low.
struct Hypervolume {
    static constexpr int mostSlabsOfThree = 16'384;
    static constexpr int mostSlabsOfFour = 128; ///< Across each of the two.

    /// For a front that has room for that many points.
    EVO_SHARED static int slabsAcross(int objectives, int room)
    {
        return lesser(room, objectives == 3 ? mostSlabsOfThree : mostSlabsOfFour);
    }

    /// The parts of which the volume is the sum. With two objectives, each is a point's rectangle.
    static int partCount(int objectives, int room)
    {
        const int slabs = slabsAcross(objectives, room);
        return objectives == 2 ? room : objectives == 3 ? slabs : slabs * slabs;
    }

    EVO_SHARED static double part(const ListedFront& front, int index)
    {
        const auto size = int(*front.size);
        const Costs reference = *front.reference;
        const Span<Costs> points = front.by(0);
        const auto rectangle = [&](const Costs& point, float above) {
            return (double(reference.values[0]) - point.values[0]) * (double(above) - point.values[1]);
        };
        if (front.objectives == 2)
            return index < size ? rectangle(points[index], (index > 0 ? points[index - 1] : reference).values[1]) : 0;

        const int slabs = slabsAcross(front.objectives, size);
        if (index >= (front.objectives == 3 ? slabs : slabs * slabs))
            return 0;
        float starts[2] = {};
        double thickness = 1;
        for (int objective = 2; objective < front.objectives; ++objective, index /= slabs) {
            const auto edge = [&](int slab) {
                return (slab < slabs ? front.by(objective)[i64(slab) * size / slabs] : reference).values[objective];
            };
            starts[objective - 2] = edge(index % slabs);
            thickness *= double(edge(index % slabs + 1)) - edge(index % slabs);
        }
        double area = 0;
        float above = reference.values[1];
        for (int place = 0; place < size; ++place) {
            const Costs point = points[place];
            if ((point.values[1] < above) & (point.values[2] <= starts[0]) & (point.values[3] <= starts[1])) {
                area += rectangle(point, above);
                above = point.values[1];
            }
        }
        return area * thickness;
    }
};

}
