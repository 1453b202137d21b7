#pragma once

#include "gpu/core/progress.h"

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
};

/// A run's statistics, with the extremes of any stretch at hand: a million rows plot in milliseconds.
class History {
public:
    /// Rows that the history already has, and all after them, are replaced.
    void append(std::span<const Statistics> rows);
    void truncate(i64 generations);

    i64 size() const { return i64(m_rows.size()); }
    const Statistics& operator[](i64 index) const { return m_rows[index]; }
    const std::vector<Statistics>& rows() const { return m_rows; }

    /// Of the rows from `first` to before `last`.
    Range extremes(Column column, i64 first, i64 last) const;

    /// The first row that has reached `value`, in a column that never falls.
    i64 find(Column column, double value) const;

private:
    struct Block {
        Statistics low;
        Statistics high;
    };

    static constexpr i64 blockRows = 32;

    std::vector<Statistics> m_rows;
    std::vector<Block> m_blocks;
};

}
