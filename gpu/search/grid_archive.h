#pragma once

#include "gpu/core/archive.h"
#include "gpu/search/variety.h"

namespace evoscope {

/// Equal cells over the ranges of the descriptors.
struct ArchiveGrid {
    int axes = 0;
    DescriptorRange ranges[VarietyMeasures::most];
    int cells[VarietyMeasures::most]{};

    /// With a `stride`, that many cells along each axis count as one.
    EVO_SHARED int cellOf(const float* descriptors, int stride = 1) const
    {
        int cell = 0;
        for (int axis = 0; axis < axes; ++axis)
            cell =
                cell * ((cells[axis] - 1) / stride + 1) + ranges[axis].cellOf(descriptors[axis], cells[axis]) / stride;
        return cell;
    }

    EVO_SHARED int size(int stride = 1) const
    {
        int count = 1;
        for (int axis = 0; axis < axes; ++axis)
            count *= (cells[axis] - 1) / stride + 1;
        return count;
    }

    EVO_SHARED bool canPlace(const float* descriptors) const
    {
        bool areFinite = true;
        for (int axis = 0; axis < axes; ++axis)
            areFinite &= fabsf(descriptors[axis]) < INFINITY;
        return areFinite;
    }

    EVO_SHARED bool admits(const Evaluated& result) const
    {
        return fabs(result.score) < INFINITY && result.measures.violation == 0 && canPlace(result.measures.descriptors);
    }
};

struct Elite {
    static constexpr const char* layout = "f8,f8,i8,f4,f4,f4,f4";

    double score; ///< These two are means over its plays.
    double freshScore;
    i64 plays;
    float descriptors[VarietyMeasures::most];
};

struct ArchiveState {
    static constexpr const char* layout = "f8,f8,f8,i8,i8,f8,i8";

    VarietyProgress progress;
    double floor = NAN; ///< If none is given, the first generation that has a score chooses it.
    i64 elites = 0;
};

/// The last `count` rows of a generation are for elites, which take turns at being played again.
struct Retests {
    int rows;
    int count;
    i64 generation;

    /// Negative for the row of a child.
    EVO_SHARED int eliteOf(int row, i64 elites) const
    {
        const int place = row - (rows - count);
        return place >= 0 && place < elites ? int((generation * count + place) % elites) : -1;
    }
};

/// What the kernels that breed read. Elites are in the order in which their cells were first filled.
struct EliteVectors {
    const ArchiveState* state;
    Span<float> vectors;
    int dimensions;

    EVO_SHARED Span<float> operator[](int elite) const { return vectors.row(elite, dimensions); }
};

inline namespace EVO_BACKEND {

/// The best vector that each cell of a grid has seen. What it holds never depends on the order in which threads run.
class GridArchive {
public:
    /// `rows` is the size of a generation.
    GridArchive(Stream& stream, const ArchiveGrid& grid, int dimensions, int rows, bool maximize, double floor);

    EliteVectors vectors() const { return {m_state.data(), view(m_vectors), m_dimensions}; }
    VarietyProgress* progress() const { return &m_state.data()->progress; }
    ArchiveState state() const { return download(m_state, m_stream).front(); }

    /// A child takes its cell if it beats both the other children there and the elite.
    void add(Span<float> vectors, Span<Evaluated> results, Retests retests, VarietyStall stall);

    /// Fills in the members, the histogram and the variety, and returns the members' vectors. If there are more than
    /// `most` elites, neighbouring cells are joined, and the best of each group stands for it.
    std::vector<float> describe(Snapshot& snapshot, i64 most, bool hasFreshScores) const;

    void save(Archive& archive) const;
    void load(const Archive& archive);

private:
    Stream& m_stream;
    ArchiveGrid m_grid;
    int m_dimensions;
    double m_sign;
    DeviceArray<ArchiveState> m_state;
    DeviceArray<Elite> m_elites;
    DeviceArray<float> m_vectors;
    DeviceArray<int> m_holders; ///< Of each cell: one more than its elite's number, or 0.
    DeviceArray<u64> m_claims;  ///< Of each cell, by the best child that lies there; 0 between generations.
    DeviceArray<int> m_cells;   ///< Of each row; negative if it does not compete for one.
    DeviceArray<int> m_places;  ///< The elite that each row becomes.
    DeviceArray<double> m_gains;
};

}
}
