#include "gpu/core/criteria.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <set>

namespace evoscope {
namespace {

Descriptor parseDescriptor(const std::string& text)
{
    const std::vector<std::string> sides = split(text, '=');
    const std::vector<std::string> ends = split(sides.size() == 2 ? sides[1] : "", ':');
    const double low = ends.size() == 2 ? parseReal(ends[0]).value_or(NAN) : NAN;
    const double high = ends.size() == 2 ? parseReal(ends[1]).value_or(NAN) : NAN;
    if (!(low < high && std::max(-low, high) < 1e38) || trimmed(sides[0]).empty())
        throw InputError("Each descriptor is NAME=LOW:HIGH, with LOW below HIGH, not " + inQuotes(text) + ".");
    return {std::string(trimmed(sides[0])), {low, high}};
}

NamedObjective parseObjective(const std::string& text)
{
    const std::size_t colon = text.find(':');
    const std::string name(trimmed(text.substr(0, colon)));
    const std::string goal(colon == std::string::npos ? "min" : trimmed(std::string_view(text).substr(colon + 1)));
    if (name.empty() || name.find('=') != std::string::npos || (goal != "min" && goal != "max"))
        throw InputError("Each objective is NAME, NAME:min or NAME:max, not " + inQuotes(text) + ".");
    return {name, goal == "max"};
}

template <class Named>
std::vector<Named> parseNamed(const std::string& list, Named (*parse)(const std::string&), const char* kind, int fewest)
{
    std::vector<Named> all;
    std::set<std::string> names;
    for (const std::string& entry : split(list, ',')) {
        if (!names.insert(all.emplace_back(parse(entry)).name).second)
            throw InputError(fmt::format("Two {} are named {}.", kind, inQuotes(all.back().name)));
    }
    if (!all.empty() && (std::ssize(all) < fewest || all.size() > VarietyMeasures::most))
        throw InputError(
            fmt::format("The {} must number from {} to {}, not {}.", kind, fewest, VarietyMeasures::most, all.size()));
    return all;
}

}

Criteria parseCriteria(const std::string& descriptors, const std::string& objectives)
{
    return {parseNamed(descriptors, parseDescriptor, "descriptors", 1),
            parseNamed(objectives, parseObjective, "objectives", 2)};
}

}
