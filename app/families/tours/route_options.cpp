#include "app/families/tours/route_options.h"

#include "app/families/routes/stop_names.h"
#include "app/families/tours/forbidden_legs.h"
#include "app/families/tours/tour_file.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"
#include "gpu/tours/neighbours.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

std::vector<int> warmRoute(std::string list, int cities)
{
    if (!isStopList(list))
        throw SettingError("warm_start", "warm_start must list stop numbers here, not " + inQuotes(list) + ".");
    std::ranges::replace(list, ',', ' ');
    return list.empty() ? std::vector<int>() : readTour("warm_start", list, cities);
}

}

bool isStopList(std::string_view text)
{
    return text.find_first_not_of("0123456789, ") == std::string_view::npos;
}

std::string stopListOf(const std::vector<int>& route)
{
    std::string list;
    for (const int stop : route)
        list += (list.empty() ? "" : ",") + std::to_string(stop + 1);
    return list;
}

void shapeRoute(TourProblem& problem, Declarations& declare, std::vector<std::string>& notes)
{
    std::string start;
    std::string end;
    std::string optimum;
    std::string warmStart;
    declare.choice("goal", problem.maximize, {"minimize", "maximize"}, "Seek the shortest route, or the longest.");
    declare.choice("path", problem.isOpen, {"closed", "open"}, "Whether the route returns to where it began.");
    declare.text("start", start, "The name or number of the first stop. Empty means any.");
    declare.text("end", end, "The name or number of the last stop, which makes the path open. Empty means any.");
    declare.text("optimum", optimum, "The best possible length, if you know it. The plots show the gap.");
    declare.text("warm_start", warmStart, "A route to begin from: a tour file, an earlier run, or stop numbers.");

    const StopNames stops{problem.names, problem.size(), notes, problem.columns};
    stops.suggestFor(declare);
    problem.start = stops.find("start", start);
    problem.end = stops.find("end", end);
    problem.warmStart = warmRoute(warmStart, problem.size());
    problem.optimum = parseReal(optimum);
    if (!optimum.empty() && !problem.optimum)
        throw SettingError("optimum", "optimum must be a number, not " + inQuotes(optimum) + ".");
    if (problem.end && !problem.isOpen && problem.end != problem.start) {
        problem.isOpen = true;
        declare.noteDetected("path", "open");
    }
    if (problem.end && problem.isOpen && problem.end == problem.start && problem.size() > 1)
        throw InputError("start and end are the same stop. For a round trip, set path=closed.");
    if (problem.maximize && problem.size() > mostCitiesWhenMaximizing)
        throw InputError(fmt::format("goal=maximize works for at most {} cities.", mostCitiesWhenMaximizing));
    requireFeasible(problem);
    requireRoads(problem);
}

void requirePassable(const TourProblem& problem, const std::vector<int>& route)
{
    for (int leg = 0; leg < problem.legCount() && problem.forbiddenCost; ++leg) {
        const int from = route[leg];
        const int to = route[(leg + 1) % problem.size()];
        if (problem.isForbidden(from, to))
            throw InputError(fmt::format("The route goes from {} to {}, where there is no road. A longer search may "
                                         "avoid all such legs, or it may be that no route does.",
                                         inQuotes(problem.nameOf(from)), inQuotes(problem.nameOf(to))));
    }
}

void requireAllowed(const std::string& name, const TourProblem& problem, const std::vector<int>& route)
{
    requirePassable(problem, route);
    if (problem.isOpen && problem.start && route.front() != *problem.start)
        throw InputError(name, 0, "the path does not begin at start, " + problem.nameOf(*problem.start) + ".");
    if (problem.isOpen && problem.end && route.back() != *problem.end)
        throw InputError(name, 0, "the path does not finish at end, " + problem.nameOf(*problem.end) + ".");

    std::vector<int> next(problem.size(), -1);
    for (int leg = 0; leg < problem.legCount(); ++leg)
        next[route[leg]] = route[(leg + 1) % problem.size()];
    for (const auto& [from, to] : problem.fixedEdges) {
        if (next[from] != to && (problem.isAsymmetric || next[to] != from))
            throw InputError(name, 0, fmt::format("the tour lacks the fixed edge from {} to {}.", from + 1, to + 1));
    }
}

}
