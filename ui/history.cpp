#include "ui/history.h"

#include <algorithm>
#include <bit>

namespace evoscope {

void History::append(std::span<const Statistics> rows, const Snapshots& snapshots)
{
    if (!rows.empty())
        truncate(i64(rows.front().generation) - 1);
    for (const Statistics& row : rows) {
        if (rowCount() == mostRows)
            condense(snapshots);
        m_rows.push_back(row);
        for (std::size_t column = 0; column < m_extremes.size(); ++column)
            m_extremes[column].emplace_back().include(row.*statisticsColumns[column].member);
    }
}

/// Rows end at multiples of a power of two, so those of one condensing nest in those of the next.
void History::condense(const Snapshots& snapshots)
{
    const u64 widest = std::bit_ceil(u64(generations() / (mostRows / 4) + 1));
    const i64 firstOfLatest = rowCount() - mostRows / 8;
    i64 kept = 0;
    for (i64 row = 0, first = 0; row < rowCount(); ++row) {
        const auto generation = u64(m_rows[row].generation);
        const u64 width = std::min(widest, std::bit_ceil(generation / 1024));
        if (generation % width != 0 && row < firstOfLatest && !snapshots.contains(i64(generation)))
            continue;
        for (std::size_t column = 0; column < m_extremes.size(); ++column)
            m_extremes[column][kept] = extremes(statisticsColumns[column].member, first, row + 1);
        m_rows[kept++] = m_rows[row];
        first = row + 1;
    }
    keepFirst(kept);
}

void History::truncate(i64 generations)
{
    keepFirst(find(&Statistics::generation, double(generations + 1)));
}

void History::keepFirst(i64 rows)
{
    m_rows.resize(rows);
    for (std::vector<Range>& column : m_extremes)
        column.resize(rows);
}

Range History::extremes(Column column, i64 first, i64 last) const
{
    const auto index = std::ranges::find(statisticsColumns, column, &NamedColumn::member) - statisticsColumns.begin();
    Range range;
    for (const Range& row : std::span(m_extremes[index]).subspan(first, last - first))
        range.include(row);
    return range;
}

i64 History::find(Column column, double value) const
{
    return std::ranges::partition_point(m_rows, [&](const Statistics& row) { return row.*column < value; }) -
           m_rows.begin();
}

}
