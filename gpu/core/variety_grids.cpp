#include "gpu/core/variety_grids.h"

#include "gpu/core/family.h"
#include "gpu/core/text.h"

#include <numeric>

namespace evoscope {
namespace {

/// The user chooses most headings.
std::string unlike(std::string heading, const std::vector<std::string>& taken)
{
    while (std::ranges::count(taken, heading) > 0)
        heading += '_';
    return heading;
}

/// The chosen members' numbers, their `own` cells, and their genomes if those are rows of numbers.
DataGrid gridOfVariety(const GridSource& source, const std::vector<int>& chosen, const DataGrid& own)
{
    const auto genomeGrid = source.problem.family->genomeGrid;
    const DataGrid genomes = genomeGrid ? genomeGrid(source) : DataGrid();
    std::vector<std::string> headings{"member"};
    for (const DataGrid* part : {&own, &genomes}) {
        for (const std::string& heading : part->headings)
            headings.push_back(unlike(heading, headings));
    }
    return {headings, std::ssize(chosen), [=](i64 index) {
                DataGrid::Row row{chosen[index] + 1.0};
                for (const DataGrid* part : {&own, &genomes})
                    std::ranges::move(part->row ? part->row(chosen[index]) : DataGrid::Row(), std::back_inserter(row));
                return row;
            }};
}

}

DataGrid archiveGrid(const GridSource& source)
{
    const Variety& variety = source.snapshot.variety;
    if (variety.cells.empty())
        return {};
    const std::vector<Descriptor>& descriptors = source.problem.criteria.descriptors;
    DataGrid own;
    for (const Descriptor& descriptor : descriptors)
        own.headings.push_back(unlike(descriptor.name, {"cell", "score", "fresh_score"}));
    own.headings.insert(own.headings.end(), {"cell", "score"});
    if (!variety.freshScores.empty())
        own.headings.emplace_back("fresh_score");
    own.row = [variety, descriptors, members = source.snapshot.members](i64 member) {
        DataGrid::Row row;
        int cell = 0;
        for (int axis = 0; const float value : view(variety.measures).row(member, std::ssize(descriptors))) {
            row.emplace_back(asWritten(value));
            cell = cell * variety.cells[axis] + descriptors[axis].range.cellOf(value, variety.cells[axis]);
            ++axis;
        }
        row.insert(row.end(), {double(cell), members[member].score});
        if (!variety.freshScores.empty())
            row.emplace_back(asWritten(variety.freshScores[member]));
        return row;
    };
    std::vector<int> all(source.snapshot.members.size());
    std::iota(all.begin(), all.end(), 0);
    return gridOfVariety(source, all, own);
}

DataGrid frontGrid(const GridSource& source)
{
    const Variety& variety = source.snapshot.variety;
    DataGrid own;
    for (const NamedObjective& objective : source.problem.criteria.objectives)
        own.headings.push_back(objective.name);
    own.row = [measures = variety.measures, count = std::ssize(own.headings)](i64 member) {
        DataGrid::Row row;
        for (const float value : view(measures).row(member, count))
            row.emplace_back(asWritten(value));
        return row;
    };
    std::vector<int> first;
    for (int member = 0; member < std::ssize(variety.fronts); ++member) {
        if (variety.fronts[member] == 0)
            first.push_back(member);
    }
    return gridOfVariety(source, first, own);
}

}
