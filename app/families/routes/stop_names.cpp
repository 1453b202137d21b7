#include "app/families/routes/stop_names.h"

#include "app/io/table_numbers.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {

std::vector<int> StopNames::holding(const std::string& part) const
{
    const std::string lower = lowercase(part);
    std::vector<int> stops;
    for (int stop = 0; stop < int(names.size()); ++stop) {
        if (lowercase(names[stop]).find(lower) != std::string::npos)
            stops.push_back(stop);
    }
    return stops;
}

std::optional<int> StopNames::find(const std::string& key, const std::string& text) const
{
    if (text.empty())
        return std::nullopt;
    const std::vector<int> partly = holding(text);
    std::vector<int> stops;
    std::ranges::copy_if(partly, std::back_inserter(stops), [&](int stop) { return names[stop] == text; });
    if (stops.empty())
        std::ranges::copy_if(partly, std::back_inserter(stops),
                             [&](int stop) { return names[stop].size() == text.size(); });
    if (stops.size() > 1)
        throw InputError(fmt::format("{0}={1} names both stop {2} and stop {3}. Give a number, as in {0}=#{2}.", key,
                                     inQuotes(text), columns.numberOf(stops[0]), columns.numberOf(stops[1])));
    if (stops.size() == 1)
        return stops.front();

    const auto number = parseOrdinal(text);
    for (int stop = 0; number && stop < count; ++stop) {
        if (columns.numberOf(stop) == *number)
            return stop;
    }
    const i64 rows = count + std::ssize(columns.leftOut);
    if (number && *number >= 1 && *number <= rows)
        throw InputError(fmt::format("{} names row {}, which could not be read and is left out.", key, *number));
    if (number || partly.empty())
        throw InputError(fmt::format("{} must be a stop's name or a number from 1 to {}, not {}.{}", key, rows,
                                     inQuotes(text), suggestion(text, names)));
    if (partly.size() > 1)
        throw InputError(fmt::format("{} is part of {} names. For {}, did you mean {} or {}?", inQuotes(text),
                                     partly.size(), key, inQuotes(names[partly[0]]), inQuotes(names[partly[1]])));
    notes.push_back(
        fmt::format("For {}, {} is taken to mean {}.", key, inQuotes(text), inQuotes(names[partly.front()])));
    return partly.front();
}

void StopNames::suggestFor(Declarations& declare) const
{
    for (const char* key : {"start", "end"})
        declare.suggest(key, names.size() <= 10'000 ? names : std::vector<std::string>());
}

}
