#include "gpu/search/map_elites_options.h"

#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

constexpr int fewestSamplesOfEmitter = 4;

void divideAxes(ArchiveGrid& grid, const std::string& cells)
{
    const Parameter each{.key = "cells", .type = Parameter::Type::Integer, .low = 1, .high = Variety::mostCells};
    const std::vector<std::string> counts = split(cells, ',');
    if (counts.size() != 1 && std::ssize(counts) != grid.axes)
        throw SettingError("cells",
                           fmt::format("cells takes one number, or one for each of the {} descriptors, not {}.",
                                       grid.axes, inQuotes(cells)));
    double total = 1;
    for (int axis = 0; axis < grid.axes; ++axis)
        total *= grid.cells[axis] = std::stoi(each.canonical(counts[axis % counts.size()]));
    if (total > Variety::mostCells)
        throw SettingError("cells", fmt::format("cells counts along each descriptor, so this archive would have {:.0f} "
                                                "cells. The most is {}.",
                                                total, Variety::mostCells));
}

}

MapElitesOptions::MapElitesOptions(const Criteria& criteria)
    : floor(std::isnan(criteria.floor) ? "auto" : toText(criteria.floor))
{
    for (const Descriptor& descriptor : criteria.descriptors)
        grid.ranges[grid.axes++] = descriptor.range;
    cells = std::array{"1", "100", "40", "12", "6"}[grid.axes];
}

void MapElitesOptions::declare(Declarations& declare, int population, int dimensions, const std::string& unit)
{
    stall.declare(declare, "QD score");
    declare.group("Archive", Change::NeedsRestart);
    declare.text("cells", cells, "How many cells the archive has along each descriptor: one number, or one for each.");
    divideAxes(grid, cells);
    declare.text("floor", floor,
                 "The QD score sums how far each elite is better than this. auto is just beyond the first generation's "
                 "worst.");
    floorScore = parseReal(floor).value_or(NAN);
    if (std::isnan(floorScore) && floor != "auto")
        throw SettingError("floor", "floor must be a number or auto, not " + inQuotes(floor) + ".");
    declare.real("retests", retests, 0, 0.5,
                 "The share of each generation that evaluates elites again, so that a lucky score wears off.");

    declare.group("Variation", Change::NeedsRestart);
    declare.choice(
        "variation", variation, {"iso-line", "cma-mae"},
        "Children are mutations of elites, or the samples of several CMA-ES that seek to improve the archive.");
    declare.integer("emitters", emitters, 0, 1000,
                    "How many CMA-ES cma-mae has; 0 is one for every 36 children, up to 64.");
    declare.group("Variation", Change::Live);
    declare.real("sigma", sigma, 0, 100, "The standard deviation of a mutation, " + unit + ".");
    declare.real("line_sigma", lineSigma, 0, 10,
                 "The standard deviation of a child's step towards a second elite, as a share of the way.");
    declare.real("emitter_sigma", emitterSigma, 1e-9, 100, "The step size with which an emitter begins, " + unit + ".");
    declare.real("annealing", annealing, 0, 1,
                 "How fast cma-mae tires of a cell. Near 0 it seeks high scores, and near 1 new cells.");
    if (variation != Variation::CmaMae)
        return;
    if (dimensions > mostDimensionsOfEmitter)
        throw SettingError("variation", fmt::format("cma-mae takes at most {} numbers, and these genomes have {}.",
                                                    mostDimensionsOfEmitter, dimensions));
    if (population > 0 && population - retestCount(population) < fewestSamplesOfEmitter * emitterCount(population))
        throw SettingError("emitters",
                           fmt::format("Each emitter needs {} children. Raise population, or lower emitters.",
                                       fewestSamplesOfEmitter));
}

int MapElitesOptions::emitterCount(int population) const
{
    if (variation != Variation::CmaMae)
        return 0;
    return emitters > 0 ? emitters : clip((population - retestCount(population)) / 36, 1, 64);
}

double MapElitesOptions::bytesNeeded(int population, int dimensions) const
{
    return (double(grid.size()) + population) * (4.0 * dimensions + 72) +
           16.0 * emitterCount(population) * dimensions * dimensions;
}

}
