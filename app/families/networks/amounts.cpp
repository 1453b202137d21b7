#include "app/families/networks/amounts.h"

#include "app/families/networks/feature_columns.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

void stripAmounts(Table& table, int column, const std::string& unit)
{
    std::vector<std::string> cells(table.rows());
    for (int row = 0; row < table.rows(); ++row) {
        const auto amount = parseAmount(table.cell(row, column));
        cells[row] = amount && amount->unit == unit ? amount->number : table.cell(row, column);
    }
    table.replaceColumn(column, std::move(cells));
}

/// Empty if the column is text, or numbers with only a few amounts, which are slips. The unit itself may be empty.
std::optional<std::string> sharedUnit(const Table& table, int column, std::vector<std::string>& notes)
{
    std::map<std::string, int> counts;
    std::set<std::string_view> texts;
    int filled = 0;
    int plain = 0;
    int amounts = 0;
    for (int row = 0; row < table.rows(); ++row) {
        const std::string_view cell = table.cell(row, column);
        filled += !isMissingNumber(cell);
        plain += isNumber(cell);
        if (texts.size() <= mostCategoriesAmongNumbers)
            texts.insert(cell);
        if (const auto amount = parseAmount(cell)) {
            ++counts[amount->unit];
            ++amounts;
        }
    }
    if (counts.contains(""))
        counts[""] += plain;
    const auto& [unit, count] = *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (count == filled || (count >= 0.8 * filled && texts.size() > mostCategoriesAmongNumbers))
        return unit;
    if (amounts >= 0.8 * filled && counts.size() > 1 && texts.size() > mostCategoriesAmongNumbers)
        notes.push_back(fmt::format("{} mixes units, such as {} and {}, so it is read as text.", table.titleOf(column),
                                    inQuotes(counts.begin()->first), inQuotes(counts.rbegin()->first)));
    return std::nullopt;
}

}

Units readAmounts(Table& table, const std::vector<int>& columns, std::vector<std::string>& notes)
{
    std::vector<int> without = columns; // The file is read in its own order, which is kinder to the cache.
    std::set<int> withAmounts;
    for (int row = 0; row < table.rows(); ++row) {
        std::erase_if(without, [&](int column) {
            return parseAmount(table.cell(row, column)) && withAmounts.insert(column).second;
        });
    }

    Units units;
    for (const int column : withAmounts) {
        const auto unit = sharedUnit(table, column, notes);
        if (!unit)
            continue;
        stripAmounts(table, column, *unit);
        units[column] = *unit;
        notes.push_back(
            unit->empty()
                ? fmt::format("In {}, an amount in brackets or after a minus is negative.", table.titleOf(column))
                : fmt::format("{} is read as numbers in {}.", table.titleOf(column), inQuotes(*unit)));
    }
    return units;
}

void readAmountsIn(Table& table, int column, const std::function<std::string()>& learntUnit)
{
    std::optional<std::string> unit;
    for (int row = 0; row < table.rows(); ++row) {
        const auto amount = parseAmount(table.cell(row, column));
        if (amount && !unit)
            unit = learntUnit();
        if (amount && amount->unit != unit)
            throw table.error(row, fmt::format("{} was learnt {}, and here is {}.", table.titleOf(column),
                                               unit->empty() ? "without a unit" : "in " + inQuotes(*unit),
                                               inQuotes(table.cell(row, column))));
    }
    if (unit)
        stripAmounts(table, column, *unit);
}

}
