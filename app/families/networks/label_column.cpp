#include "app/families/networks/label_column.h"

#include "app/families/networks/feature_columns.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <set>

namespace evoscope {
namespace {

/// Numbers, so that 1 and 1.0 are one class; empty if they are text.
std::vector<double> labelNumbers(const Table& table, int column, LabelKind kind)
{
    int numbers = 0;
    int filled = 0;
    std::set<std::string_view> texts;
    for (int row = 0; row < table.rows(); ++row) {
        const std::string_view cell = table.cell(row, column);
        numbers += isNumber(cell);
        filled += !isMissingNumber(cell);
        if (texts.size() <= 20)
            texts.insert(cell);
    }
    const bool hasSlips = kind == LabelKind::Auto && numbers >= 0.8 * filled && texts.size() > 20;
    if (kind != LabelKind::Values && (numbers == 0 || (numbers < filled && !hasSlips)))
        return {};
    const Decimal mark = table.decimalMark({&column, 1});
    std::vector<double> values(table.rows(), NAN);
    for (int row = 0; row < table.rows(); ++row) {
        if (!isMissingNumber(table.cell(row, column)))
            values[row] = table.number(row, column, mark, [&] { return table.titleOf(column); });
        if (std::abs(values[row]) >= 1e30)
            throw table.error(row, "a label must be below 1e30.");
    }
    return values;
}

}

Labels readLabels(const Table& table, int column, LabelKind kind)
{
    using Key = std::pair<double, std::string_view>;
    std::vector<double> numbers = labelNumbers(table, column, kind);
    if (kind == LabelKind::Classes &&
        std::ranges::any_of(numbers, [](double number) { return std::abs(number - std::trunc(number)) > 0; }))
        numbers.clear(); // Codes such as 1.1 and 1.10 differ.
    const auto keyOf = [&](int row) -> std::optional<Key> {
        if (numbers.empty() ? table.cell(row, column).empty() : std::isnan(numbers[row]))
            return std::nullopt;
        return numbers.empty() ? Key{0, table.cell(row, column)} : Key{numbers[row], {}};
    };
    std::map<Key, std::string_view> spellings;
    bool areWhole = true;
    for (int row = 0; row < table.rows() && spellings.size() <= Dataset::mostClasses; ++row) {
        if (const auto key = keyOf(row); key && spellings.emplace(*key, table.cellAsWritten(row, column)).second)
            areWhole &= key->first == std::trunc(key->first);
    }
    if (spellings.size() < 2)
        throw table.error(-1, table.titleOf(column) +
                                  " has fewer than two different values, so there is nothing to learn.");
    const bool areFew = areWhole && spellings.size() <= 20 && 3 * i64(spellings.size()) <= table.rows();
    if (!numbers.empty() && kind != LabelKind::Classes && (kind == LabelKind::Values || !areFew))
        return {{}, numbers};
    if (spellings.size() > Dataset::mostClasses)
        table.doubt(-1, fmt::format("{} has more than {} classes. Choose another label.", table.titleOf(column),
                                    Dataset::mostClasses));

    Labels labels{{}, std::vector<double>(table.rows(), NAN)};
    std::map<Key, double> places;
    for (const auto& [key, spelling] : spellings) {
        places[key] = double(labels.classes.size());
        labels.classes.emplace_back(spelling);
    }
    for (int row = 0; row < table.rows(); ++row) {
        if (const auto key = keyOf(row))
            labels.ofRow[row] = places.at(*key);
    }
    return labels;
}

void noteDoubtfulClasses(const std::vector<std::string>& classes, std::vector<std::string>& notes)
{
    std::map<std::string, std::string> seen;
    for (const std::string& name : classes) {
        if (const auto [other, isNew] = seen.emplace(lowercase(name), name); !isNew)
            notes.push_back(fmt::format("{} and {} are different classes.", inQuotes(other->second), inQuotes(name)));
        if (isMissingNumber(name))
            notes.push_back(inQuotes(name) + " is a class. If it marks a missing label, leave those cells blank.");
    }
}

}
