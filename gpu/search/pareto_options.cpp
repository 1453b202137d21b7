#include "gpu/core/text.h"
#include "gpu/search/pareto_selection.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {

void ParetoOptions::declare(Declarations& declare, int population)
{
    if (population > largestPopulation)
        throw SettingError("population", fmt::format("population must be at most {} for nsga2.", largestPopulation));
    stall.declare(declare, "hypervolume");

    std::vector<std::string> values;
    values.reserve(objectives.size());
    for (const NamedObjective& objective : objectives)
        values.push_back(std::isnan(objective.reference) ? "auto" : toText(objective.reference));
    std::string reference = joined(values, ",");
    declare.group("Front", Change::NeedsRestart);
    declare.text("reference", reference,
                 "The point from which the hypervolume is measured, with a number for each objective. auto is just "
                 "beyond the first generation's worst.");
    values = reference == "auto" ? std::vector(objectives.size(), reference) : split(reference, ',');
    const auto isAccepted = [](const std::string& value) {
        return trimmed(value) == "auto" || std::abs(parseReal(value).value_or(NAN)) < 1e38;
    };
    if (values.size() != objectives.size() || !std::ranges::all_of(values, isAccepted))
        throw SettingError("reference",
                           fmt::format("reference takes a number or auto for each of the {} objectives, not {}.",
                                       objectives.size(), inQuotes(reference)));
    for (std::size_t index = 0; index < values.size(); ++index)
        objectives[index].reference = parseReal(values[index]).value_or(NAN);
}

}
