#include "app/families/fleets/solution_file.h"

#include "app/io/word_reader.h"
#include "gpu/fleets/audit.h"

#include <fmt/ranges.h>
#include <set>

namespace evoscope {
namespace {

/// After the word Route, if there is one.
FleetRoute readRouteLine(WordReader& words, const FleetProblem& problem)
{
    std::string label;
    while (!words.atLineEnd() && words.peek() != ":" && label.size() < 20)
        label += words.word();
    const auto number = parseInteger(label.starts_with('#') ? label.substr(1) : label);
    if (!number || *number < 0 || *number > 10L * mostVehicles || words.atLineEnd())
        words.fail("a route must begin with its number and a colon, as in Route #1: 4 2 7.");
    words.skipColon();

    FleetRoute route{int(*number) - 1};
    while (!words.atLineEnd()) {
        route.stops.push_back(words.integer("a stop, counted from 0,", 0, problem.size() - 1));
        if (problem.sites[route.stops.back()].isDepot)
            words.fail(
                fmt::format("{} is a depot. Routes list only stops, and count the nodes from 0.", route.stops.back()));
    }
    return route;
}

/// Where all vehicles are alike, the numbers of the routes mean nothing.
void assignVehicles(FleetPlan& plan, const std::string& name, const FleetProblem& problem)
{
    std::erase_if(plan, [](const FleetRoute& route) { return route.stops.empty(); });
    const int fleet = int(problem.vehicles.size());
    if (std::ssize(plan) > fleet)
        throw InputError(name, 0,
                         fmt::format("the plan has {} routes, and there are only {} vehicles.", plan.size(), fleet));
    const auto stray = std::ranges::find_if(
        plan, [&](const FleetRoute& route) { return route.vehicle < 0 || route.vehicle >= fleet; });
    if (stray == plan.end())
        return;
    if (problem.types.size() > 1)
        throw InputError(name, 0,
                         fmt::format("route {} has no vehicle. The vehicles differ, and are numbered from 1 to {}.",
                                     stray->vehicle + 1, fleet));
    for (int vehicle = 0; FleetRoute & route : plan)
        route.vehicle = vehicle++;
}

}

FleetPlan readSolution(const std::string& name, std::string_view text, const FleetProblem& problem)
{
    WordReader words(name, text);
    FleetPlan plan;
    bool hasCost = false;
    while (!words.peek().empty()) {
        const std::string word = lowercase(words.word());
        hasCost |= word == "cost";
        if (word == "route")
            plan.push_back(readRouteLine(words, problem));
        else if (std::isalpha(u8(word[0])) != 0 && (!word.starts_with("route") || word == "routes"))
            words.restOfLine(); // The cost, the time and the like.
        else
            words.fail("a line of stops must begin as in Route #1: 4 2 7.");
    }
    if (plan.empty() && !hasCost)
        throw InputError(name, 0, "it has no line such as Route #1: 4 2 7. Give a plan as .sol, or its run as .evo.");
    assignVehicles(plan, name, problem);
    return plan;
}

std::string writeSolution(const FleetProblem& problem, const FleetPlan& plan)
{
    // Readers take the routes in order, so idle vehicles need lines too where vehicles differ.
    std::vector<std::string> lines(problem.types.size() > 1 ? problem.vehicles.size() : plan.size());
    for (int index = 0; const FleetRoute& route : plan)
        lines[problem.types.size() > 1 ? route.vehicle : index++] = fmt::format(" {}", fmt::join(route.stops, " "));
    std::string text;
    for (int number = 0; const std::string& line : lines)
        text += fmt::format("Route #{}:{}\n", ++number, line);
    return text + "Cost " + toText(auditPlan(problem, plan).cost) + "\n";
}

bool isPlanText(std::string_view text)
{
    return text.find_first_not_of("0123456789:; ") == std::string_view::npos;
}

std::string planTextOf(const FleetPlan& plan)
{
    std::vector<std::string> routes;
    for (const FleetRoute& route : plan)
        routes.push_back(fmt::format("{}: {}", route.vehicle + 1, fmt::join(route.stops, " ")));
    return joined(routes, "; ");
}

FleetPlan readPlanText(std::string_view text, const FleetProblem& problem)
{
    const std::string name = "warm_start";
    FleetPlan plan;
    for (const std::string& line : split(text, ';')) {
        if (WordReader words(name, line); !words.peek().empty())
            plan.push_back(readRouteLine(words, problem));
    }
    assignVehicles(plan, name, problem);

    std::set<int> stops;
    std::set<int> vehicles;
    for (const FleetRoute& route : plan) {
        if (!vehicles.insert(route.vehicle).second)
            throw InputError(name, 0, fmt::format("vehicle {} has more than one route.", route.vehicle + 1));
        for (const int stop : route.stops) {
            if (!stops.insert(stop).second)
                throw InputError(name, 0, "stop " + problem.nameOf(stop) + " is visited more than once.");
        }
    }
    return plan;
}

}
