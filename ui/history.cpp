#include "ui/history.h"

#include <algorithm>

namespace evoscope {

void History::append(std::span<const Statistics> rows)
{
    if (rows.empty())
        return;
    truncate(i64(rows.front().generation) - 1);
    m_rows.insert(m_rows.end(), rows.begin(), rows.end());
    for (i64 first = i64(m_blocks.size()) * blockRows; first + blockRows <= size(); first += blockRows) {
        Block block;
        for (const NamedColumn& column : statisticsColumns) {
            const Range range = extremes(column.member, first, first + blockRows);
            block.low.*column.member = range.low;
            block.high.*column.member = range.high;
        }
        m_blocks.push_back(block);
    }
}

void History::truncate(i64 generations)
{
    if (generations >= size())
        return;
    m_rows.resize(generations);
    m_blocks.resize(generations / blockRows);
}

Range History::extremes(Column column, i64 first, i64 last) const
{
    Range range;
    while (first < last) {
        if (first % blockRows == 0 && first + blockRows <= last && first / blockRows < i64(m_blocks.size())) {
            range.include(m_blocks[first / blockRows].low.*column);
            range.include(m_blocks[first / blockRows].high.*column);
            first += blockRows;
        } else {
            range.include(m_rows[first++].*column);
        }
    }
    return range;
}

i64 History::find(Column column, double value) const
{
    return std::ranges::partition_point(m_rows, [&](const Statistics& row) { return row.*column < value; }) -
           m_rows.begin();
}

}
