#include "app/families/tours/coordinate_pairs.h"

#include "gpu/core/text.h"

#include <algorithm>

namespace evoscope {
namespace {

struct CoordinatePair {
    std::string_view first, second;
    bool isWellKnownText = false;
};

std::optional<CoordinatePair> parsePair(std::string_view cell)
{
    if (cell.size() > 128 || isNumber(cell))
        return std::nullopt;
    const std::size_t open = cell.find_first_of("([");
    const bool isBracketed = open != std::string_view::npos && (cell.ends_with(')') || cell.ends_with(']'));
    const std::string tag = isBracketed ? lowercase(trimmed(cell.substr(0, open))) : "";
    if (!tag.empty() && !tag.ends_with("point"))
        return std::nullopt;
    if (isBracketed)
        cell = trimmed(cell.substr(open + 1, cell.size() - open - 2));

    const auto isCoordinate = [&](std::string_view half) {
        const bool isMarked = isBracketed || half.find_first_of(".,") != std::string_view::npos ||
                              half.find("°") != std::string_view::npos;
        return isMarked && (parseAngle(half, "NS") || parseAngle(half, "EW"));
    };
    for (const std::string_view between : {";", ", ", " ", ","}) {
        const std::size_t at = std::min(cell.find(between), cell.size());
        const CoordinatePair pair{trimmed(cell.substr(0, at)), trimmed(cell.substr(std::min(at + 1, cell.size()))),
                                  !tag.empty()};
        if (isCoordinate(pair.first) && isCoordinate(pair.second))
            return pair;
    }
    return std::nullopt;
}

PairOrder orderInHeading(const std::string& heading)
{
    const std::string lower = lowercase(heading);
    const std::size_t latitude = lower.find("lat");
    const std::size_t longitude = std::min(lower.find("lon"), lower.find("lng"));
    if (std::max(latitude, longitude) != std::string::npos)
        return latitude < longitude ? PairOrder::LatitudeFirst : PairOrder::LongitudeFirst;
    return lower.size() <= 4 && lower.starts_with('x') && lower.ends_with('y') ? PairOrder::XY : PairOrder::Unknown;
}

bool allWithin(const std::vector<std::string>& cells, double limit)
{
    return std::ranges::all_of(cells,
                               [&](const std::string& cell) { return std::abs(parseReal(cell).value_or(0)) <= limit; });
}

}

std::optional<int> findPairColumn(const Table& table)
{
    const int sampled = std::min(table.rows(), 100);
    for (int column = 0; column < table.columns(); ++column) {
        int pairs = 0;
        for (int row = 0; row < sampled; ++row)
            pairs += parsePair(table.cell(row, column)).has_value();
        if (2 * pairs > sampled)
            return column;
    }
    return std::nullopt;
}

PairOrder splitPairs(Table& table, int column)
{
    const std::string heading = table.header().empty() ? "" : table.header()[column];
    if (parsePair(heading))
        table.doubt(-1, inQuotes(heading) + " is taken for a heading, and looks like a stop. Set header=no.");
    std::vector<std::string> firsts, seconds;
    bool isWellKnownText = true;
    for (int row = 0; row < table.rows(); ++row) {
        const auto pair = parsePair(table.cell(row, column));
        if (!pair)
            throw table.error(row, table.titleOf(column) + " must hold two coordinates, not " +
                                       inQuotes(table.cell(row, column)) + ".");
        firsts.emplace_back(pair->first);
        seconds.emplace_back(pair->second);
        isWellKnownText &= pair->isWellKnownText;
    }

    PairOrder order = orderInHeading(heading);
    if (isWellKnownText) // It always has x first, and seldom says in which units.
        order = allWithin(firsts, 180) && allWithin(seconds, 90) ? PairOrder::LongitudeFirst : PairOrder::XY;
    constexpr std::pair<const char*, const char*> headings[] = {
        {"first", "second"}, {"x", "y"}, {"longitude", "latitude"}, {"latitude", "longitude"}};
    table.addColumn(headings[int(order)].first, std::move(firsts));
    table.addColumn(headings[int(order)].second, std::move(seconds));
    return order;
}

}
