#include "app/families/tours/forbidden_legs.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

/// A stop to which no chain of legs leads from `first`.
std::optional<int> unreachedStop(int cities, int first, auto hasRoad)
{
    std::vector<int> stops(cities);
    std::iota(stops.begin(), stops.end(), 0);
    std::swap(stops.front(), stops[first]);
    auto unreached = stops.begin() + 1;
    for (auto from = stops.begin(); from != unreached; ++from)
        unreached = std::partition(unreached, stops.end(), [&](int to) { return hasRoad(*from, to); });
    return unreached == stops.end() ? std::nullopt : std::optional(*std::min_element(unreached, stops.end()));
}

/// The least of the costs that lie a million times above all others, if those others join all stops.
std::optional<double> leastHugeCost(int cities, const std::vector<double>& costs)
{
    constexpr int gapInBits = 20;
    constexpr int lowestExponent = -1074;
    std::vector<double> leastByExponent(1024 - lowestExponent, INFINITY);
    for (const double cost : costs) {
        if (cost != 0 && std::isfinite(cost)) {
            double& least = leastByExponent[std::ilogb(cost) - lowestExponent];
            least = std::min(least, cost);
        }
    }
    std::erase(leastByExponent, INFINITY);
    for (std::size_t index = 1; index < leastByExponent.size(); ++index) {
        const double huge = leastByExponent[index];
        const auto isJoined = [&](i64 a, i64 b) {
            return std::min(costs[a * cities + b], costs[b * cities + a]) < huge;
        };
        if (huge > 0 && std::ilogb(huge) - std::ilogb(leastByExponent[index - 1]) >= gapInBits &&
            !unreachedStop(cities, 0, isJoined))
            return huge;
    }
    return std::nullopt;
}

/// Of the first cost that is negative, if all such are equal, or else of the first that is zero.
std::optional<i64> indexOfLikelyMark(int cities, const std::vector<double>& costs)
{
    const auto lowest = std::ranges::min_element(costs);
    const auto isRoad = [](double cost) { return cost > 0 && std::isfinite(cost); };
    if (std::ranges::none_of(costs, isRoad) ||
        std::ranges::any_of(costs, [&](double cost) { return cost < 0 && cost != *lowest; }))
        return std::nullopt;
    for (i64 index = 0; index < i64(costs.size()); ++index) {
        if (costs[index] == *lowest && index % (cities + 1) != 0)
            return index;
    }
    return std::nullopt;
}

/// Empty if none is found.
std::string obstacleToRoutes(const TourProblem& problem)
{
    const int cities = problem.size();
    const auto name = [&](int stop) { return inQuotes(problem.nameOf(stop)); };
    const auto forwards = [&](int a, int b) { return !problem.isForbidden(a, b); };
    const auto backwards = [&](int a, int b) { return forwards(b, a); };
    const auto eitherWay = [&](int a, int b) { return forwards(a, b) || forwards(b, a); };
    const auto noWay = [&](int from, int to) {
        return fmt::format("no roads lead from {} to {}", name(from), name(to));
    };

    for (const auto& [from, to] : problem.fixedEdges) {
        if (!forwards(from, to))
            return fmt::format("the fixed edge from {} to {} has no road", name(from), name(to));
    }
    const std::optional<int> start = problem.isOpen ? problem.start : 0;
    const std::optional<int> end = problem.isOpen ? problem.end : 0;
    if (const auto stop = start ? unreachedStop(cities, *start, forwards) : unreachedStop(cities, 0, eitherWay))
        return noWay(start.value_or(0), *stop);
    if (const auto stop = end ? unreachedStop(cities, *end, backwards) : std::nullopt)
        return noWay(*stop, *end);

    int freeEnds = !start + !end;
    for (int stop = 0; stop < cities && cities > 2; ++stop) {
        int neighbours = 0;
        for (int other = 0; other < cities && neighbours < 2; ++other)
            neighbours += other != stop && eitherWay(stop, other);
        const bool isFixedEnd = problem.isOpen && (stop == start || stop == end);
        if (neighbours < 2 && !isFixedEnd && --freeEnds < 0)
            return fmt::format("roads join {} to only one other stop", name(stop));
    }
    return {};
}

}

void NoRoad::declare(Declarations& declare)
{
    declare.text("no_road", mark,
                 "What marks a leg that has no road, such as -1, 9999 or blank; or none. inf always does.");
}

bool NoRoad::isWordFor(std::string_view cell) const
{
    const std::string word = lowercase(cell);
    const std::string_view magnitude = std::string_view(word).substr(word.starts_with('+') || word.starts_with('-'));
    if (magnitude == "inf" || magnitude == "infinity" || magnitude == "∞")
        return true;
    return word.empty() ? lowercase(mark) == "blank" : word == lowercase(mark) && word != "none" && !parseReal(mark);
}

void markForbiddenLegs(int cities, std::vector<double>& costs, const std::vector<std::string>& names,
                       const NoRoad& noRoad, const CostWarning& warn)
{
    for (i64 city = 0; city < cities; ++city)
        costs[city * cities + city] = 0;
    const auto warnOf = [&](i64 index, const std::string& rest) {
        const auto name = [&](i64 stop) { return inQuotes(names.empty() ? std::to_string(stop + 1) : names[stop]); };
        warn(int(index / cities), fmt::format("the cost from {} to {} is {}{}", name(index / cities),
                                              name(index % cities), costs[index], rest));
    };
    const auto forbid = [&](auto isMark) {
        for (i64 index = 0; index < i64(costs.size()); ++index) {
            if (isMark(costs[index]) && index % (cities + 1) != 0)
                costs[index] = INFINITY;
        }
    };

    if (noRoad.mark.empty()) {
        if (const auto index = indexOfLikelyMark(cities, costs))
            warnOf(*index, fmt::format(", so routes prefer that leg. If it means that there is no road, set "
                                       "no_road={}, and otherwise no_road=none.",
                                       costs[*index]));
        const bool mayHaveHuge = !noRoad.isLegacy && Rounding(cities, costs).isLossy;
        if (const auto huge = mayHaveHuge ? leastHugeCost(cities, costs) : std::nullopt) {
            warnOf(std::ranges::find(costs, *huge) - costs.begin(),
                   ". Costs so large are taken to mean that there is no road. If they are real, set no_road=none.");
            forbid([&](double cost) { return cost >= *huge; });
        }
    } else if (lowercase(noRoad.mark) != "none") {
        forbid([mark = parseReal(noRoad.mark)](double cost) { return cost == mark; });
        if (std::ranges::count(costs, INFINITY) == 0)
            warn(-1, "no cost is " + inQuotes(noRoad.mark) + ", so no_road forbids nothing.");
    }

    const Rounding rounding(cities, costs);
    const auto isBlurred = [&](double cost) { return cost != 0 && std::abs(cost) * rounding.costsPerUnit < 1000; };
    if (rounding.isLossy && std::ranges::count_if(costs, isBlurred) >= cities) {
        const auto largest =
            std::ranges::max_element(costs, {}, [](double cost) { return std::isinf(cost) ? 0 : std::abs(cost); });
        warnOf(largest - costs.begin(), fmt::format(", so the search rounds all costs to {:g}, and may miss the best "
                                                    "route. If it means that there is no road, set no_road={}.",
                                                    1 / rounding.costsPerUnit, *largest));
    }
}

void requireRoads(const TourProblem& problem)
{
    if (const std::string obstacle = problem.forbiddenCost ? obstacleToRoutes(problem) : ""; !obstacle.empty())
        throw InputError("No route visits every stop once: " + obstacle +
                         ". Check the costs, and the keys no_road and path.");
}

}
