#include "gpu/core/data_grid.h"

#include "gpu/core/family.h"

#include <algorithm>

namespace evoscope {
namespace {

DataGrid histogramGrid(const GridSource& source)
{
    const Histogram& histogram = source.snapshot.histogram;
    return {{"From", "To", "Members"}, i64(histogram.counts.size()), [histogram](i64 bin) {
                const auto edge = [&](i64 index) {
                    return std::lerp(histogram.range[0], histogram.range[1],
                                     double(index) / double(histogram.counts.size()));
                };
                return DataGrid::Row{edge(bin), edge(bin + 1), double(histogram.counts[bin])};
            }};
}

}

DataGrid gridOfRows(std::vector<std::string> headings, const std::vector<DataGrid::Row>& rows)
{
    return {std::move(headings), i64(rows.size()), [rows](i64 index) { return rows[index]; }};
}

DataGrid historyGrid(const GridSource& source)
{
    std::vector<std::string> headings;
    std::vector<Column> columns;
    for (const NamedColumn& column : columnsWith(source.algorithm.columns)) {
        if (std::ranges::any_of(source.history, [](double value) { return std::isfinite(value); }, column.member)) {
            headings.emplace_back(column.name);
            columns.push_back(column.member);
        }
    }
    const std::vector<Statistics> rows(source.history.begin(), source.history.end());
    return {headings, i64(rows.size()), [rows, columns](i64 index) {
                DataGrid::Row cells;
                for (const Column column : columns)
                    cells.emplace_back(rows[index].*column);
                return cells;
            }};
}

std::vector<ViewGrid> gridsOf(const Problem& problem)
{
    std::vector<ViewGrid> grids = problem.family->grids;
    grids.insert(grids.end(), {{"fitness"}, {"diversity"}, {"histogram", histogramGrid}});
    return grids;
}

std::optional<ViewGrid> findGrid(const Problem& problem, const std::string& view)
{
    const std::vector<ViewGrid> grids = gridsOf(problem);
    const auto found = std::ranges::find(grids, view, &ViewGrid::view);
    return found == grids.end() ? std::nullopt : std::optional(*found);
}

}
