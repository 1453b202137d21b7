// GSHHG's shorelines (Wessel and Smith, 1996), as GMT keeps them: cut into the bins of a grid over the earth.

#include "ui/maps/coastlines.h"

#include <fmt/format.h>
#include <map>
#include <netcdf.h>
#include <string>

namespace evoscope {
namespace {

using Coastlines = std::vector<std::vector<Point>>;

/// Empty if the file lacks it.
std::vector<int> integersIn(int file, const char* name)
{
    int variable = 0;
    int dimensions = 0;
    int dimension = 0;
    std::size_t size = 0;
    if (nc_inq_varid(file, name, &variable) != NC_NOERR || nc_inq_varndims(file, variable, &dimensions) != NC_NOERR ||
        dimensions != 1 || nc_inq_vardimid(file, variable, &dimension) != NC_NOERR ||
        nc_inq_dimlen(file, dimension, &size) != NC_NOERR)
        return {};
    std::vector<int> values(size);
    return nc_get_var_int(file, variable, values.data()) == NC_NOERR ? values : std::vector<int>();
}

Coastlines readCoastlines(char resolution)
{
    int file = 0;
    if (nc_open(fmt::format("/usr/share/gmt-gshhg/binned_GSHHS_{}.nc", resolution).c_str(), NC_NOWRITE, &file) !=
        NC_NOERR)
        return {};
    const std::vector<int> minutes = integersIn(file, "Bin_size_in_minutes");
    const std::vector<int> firstSegments = integersIn(file, "Id_of_first_segment_in_a_bin");
    const std::vector<int> segmentCounts = integersIn(file, "N_segments_in_a_bin");
    const std::vector<int> firstPoints = integersIn(file, "Id_of_first_point_in_a_segment");
    const std::vector<int> packed = integersIn(file, "Embedded_npts_levels_exit_entry_for_a_segment");
    const std::vector<int> easts = integersIn(file, "Relative_longitude_from_SW_corner_of_bin");
    const std::vector<int> norths = integersIn(file, "Relative_latitude_from_SW_corner_of_bin");
    nc_close(file);

    Coastlines lines;
    const double side = minutes.at(0) / 60.0;
    const int perRow = int(360 / side);
    for (int bin = 0; bin < std::ssize(firstSegments); ++bin) {
        const int row = bin / perRow; // From the north pole.
        const Point corner{side * (bin % perRow), 90 - side * (row + 1)};
        for (int segment = firstSegments[bin]; segment < firstSegments[bin] + segmentCounts.at(bin); ++segment) {
            const int count = packed.at(segment) >> 9;
            const bool isSeaOrLargeLake =
                (packed[segment] >> 6 & 7) == 1 || ((packed[segment] >> 6 & 7) == 2 && count > 12);
            if (!isSeaOrLargeLake || count < 2)
                continue;
            lines.emplace_back();
            for (int point = firstPoints.at(segment); point < firstPoints[segment] + count; ++point)
                lines.back().push_back(
                    {corner.x + side * u16(easts.at(point)) / 65535, corner.y + side * u16(norths.at(point)) / 65535});
        }
    }
    return lines;
}

}

const Coastlines& coastlines(double degrees)
{
    static std::map<char, Coastlines> known;
    const char resolution = degrees > 60 ? 'c' : degrees > 10 ? 'l' : 'i';
    try {
        if (known.try_emplace(resolution).second)
            known[resolution] = readCoastlines(resolution);
    } catch (const std::out_of_range&) { // NOLINT(bugprone-empty-catch): another edition of the file is of no use.
    }
    return known[resolution];
}

}
