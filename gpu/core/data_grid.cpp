#include "gpu/core/data_grid.h"

#include "gpu/core/family.h"
#include "gpu/core/variety_grids.h"

#include <algorithm>
#include <numeric>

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

DataGrid gridOfMembers(const Snapshot& snapshot, const std::vector<int>& places)
{
    const bool hasSpecies = !places.empty() && snapshot.members.front().group >= 0;
    std::vector<std::string> headings{"Member", "Rank", "Score", "Map x", "Map y"};
    if (hasSpecies)
        headings.emplace_back("Species");
    std::vector<DataGrid::Row> rows;
    for (const int place : places) {
        const Member& member = snapshot.members[place];
        rows.push_back({place + 1.0, member.rank < 0 ? NAN : member.rank + 1.0, member.score, member.x, member.y});
        if (hasSpecies)
            rows.back().emplace_back(member.group + 1.0);
    }
    return gridOfRows(headings, rows);
}

DataGrid populationGrid(const GridSource& source)
{
    std::vector<int> all(source.snapshot.members.size());
    std::iota(all.begin(), all.end(), 0);
    return gridOfMembers(source.snapshot, all);
}

DataGrid galleryGrid(const GridSource& source)
{
    return gridOfMembers(source.snapshot, representatives(source.snapshot, fullSample));
}

DataGrid ancestryGrid(const GridSource& source)
{
    std::vector<std::string> headings{"Generation", "Score"};
    for (const ChangeName& kind : source.algorithm.changes)
        headings.emplace_back(kind.many).front() += 'A' - 'a';
    std::vector<DataGrid::Row> rows;
    for (const Ancestor& step : source.snapshot.ancestry) {
        rows.push_back({double(step.generation), step.score});
        for (std::size_t kind = 0; kind < source.algorithm.changes.size(); ++kind)
            rows.back().emplace_back(double(step.changes.counts[kind]));
    }
    return gridOfRows(headings, rows);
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
    grids.insert(grids.end(), {{"fitness"},
                               {"diversity"},
                               {"histogram", histogramGrid},
                               {"population", populationGrid},
                               {"gallery", galleryGrid},
                               {"ancestry", ancestryGrid}});
    if (!problem.criteria.descriptors.empty())
        grids.insert(grids.end(), {{"archive", archiveGrid}, {"coverage"}, {"qd-score"}});
    if (!problem.criteria.objectives.empty())
        grids.insert(grids.end(), {{"front", frontGrid}, {"hypervolume"}});
    return grids;
}

std::optional<ViewGrid> findGrid(const Problem& problem, const std::string& view)
{
    const std::vector<ViewGrid> grids = gridsOf(problem);
    const auto found = std::ranges::find(grids, view, &ViewGrid::view);
    return found == grids.end() ? std::nullopt : std::optional(*found);
}

}
