#pragma once

#include "gpu/core/progress.h"
#include "gpu/core/snapshot.h"

#include <span>
#include <vector>

namespace evoscope {

/// The finite values that were included; empty until there is one.
struct Range {
    double low = INFINITY;
    double high = -INFINITY;

    bool isEmpty() const { return !(low <= high); }
    double width() const { return high - low; }

    void include(double value)
    {
        if (std::isfinite(value)) {
            low = lesser(low, value);
            high = greater(high, value);
        }
    }

    void include(const Range& other)
    {
        low = lesser(low, other.low);
        high = greater(high, other.high);
    }
};

/// A run's statistics, in bounded memory. In a long run, a row stands for all the generations since the row before: it
/// has the last one's values, and the extremes of them all. The earliest and the latest keep rows of their own.
class History {
public:
    static constexpr i64 mostRows = 32'768;

    /// Generations that the history already has, and all after them, are replaced. Those with a snapshot keep their
    /// values.
    void append(std::span<const Statistics> rows, const Snapshots& snapshots = {});
    void truncate(i64 generations);

    i64 generations() const { return m_rows.empty() ? 0 : i64(m_rows.back().generation); }
    const std::vector<Statistics>& rows() const { return m_rows; }
    i64 rowCount() const { return i64(m_rows.size()); }
    bool hasEveryGeneration() const { return rowCount() == generations(); }

    /// Whether a running total was kept from the first generation on. Tours have no episodes, and old files no steps.
    bool counts(Column column) const
    {
        return !m_rows.empty() && std::isfinite(m_rows.front().*column + m_rows.back().*column);
    }

    /// The row that stands for a generation. There must be one.
    const Statistics& at(i64 generation) const { return m_rows[find(&Statistics::generation, double(generation))]; }

    /// Of the rows from `first` to before `last`.
    Range extremes(Column column, i64 first, i64 last) const;
    Range extremes(Column column) const { return extremes(column, 0, rowCount()); }

    /// The first row that has reached `value`, in a column that never falls.
    i64 find(Column column, double value) const;

private:
    void condense(const Snapshots& snapshots);
    void keepFirst(i64 rows);

    std::vector<Statistics> m_rows;
    std::array<std::vector<Range>, statisticsColumns.size()> m_extremes; ///< By column, then by row.
};

}
