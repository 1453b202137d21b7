#include "app/families/tours/time_zones.h"

#include "app/io/files.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <numbers>

namespace evoscope {
namespace {

/// From ISO 6709: a sign, then degrees, minutes and perhaps seconds, without separators.
std::optional<double> radiansOf(std::string_view angle, std::size_t degreeDigits)
{
    const auto digits = angle.size() > 1 ? parseInteger(angle.substr(1)) : std::nullopt;
    const bool hasSeconds = angle.size() == degreeDigits + 5;
    if (!digits || (!hasSeconds && angle.size() != degreeDigits + 3))
        return std::nullopt;
    const i64 all = hasSeconds ? *digits : *digits * 100;
    const i64 seconds = all / 10'000 * 3600 + all / 100 % 100 * 60 + all % 100;
    return (angle.front() == '-' ? -1 : 1) * double(seconds) / 3600 * std::numbers::pi / 180;
}

}

TourProblem readTimeZones(const std::string& name, std::string_view text)
{
    requireSize(name, "a table of time zones", text.size(), 1 << 20); // A run file may hold anything in its place.
    TourProblem problem;
    problem.distances.metric = Metric::GreatCircle;
    long number = 0;
    for (const std::string& line : split(text, '\n')) {
        ++number;
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::vector<std::string> fields = split(line, '\t');
        const std::string_view place = fields.size() >= 3 ? fields[1] : std::string_view();
        const std::size_t middle = std::min(place.find_first_of("+-", 1), place.size());
        const auto latitude = radiansOf(place.substr(0, middle), 2);
        const auto longitude = radiansOf(place.substr(middle), 3);
        if (!latitude || !longitude)
            throw InputError(name, number, "expected a country, coordinates and a zone, with tabs between them.");

        std::string city = fields[2].substr(fields[2].rfind('/') + 1);
        std::ranges::replace(city, '_', ' ');
        problem.names.push_back(city);
        problem.addOnSphere(*latitude, *longitude);
    }
    if (problem.size() == 0)
        throw InputError(name, 0, "the table lists no zones.");
    return problem;
}

}
