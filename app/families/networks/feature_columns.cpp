#include "app/families/networks/feature_columns.h"

#include "app/io/pattern.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <unordered_set>

namespace evoscope {
namespace {

constexpr std::size_t mostCategories = 64;

struct ColumnCensus {
    i64 filled = 0;
    i64 numbers = 0;
    std::set<std::string_view> texts; ///< Up to one more than there may be categories.
};

/// Numbers that count the rows, or that all differ under a heading such as "id".
bool holdsIds(const Table& table, int column, std::span<const int> rows)
{
    static const Pattern idHeading(
        R"(^$|^(?i:index|row|row.?(name|number)s?|nr|no\.?|#|unnamed: 0)$|(^|[ _.-])(?i:id)$|[a-z](Id|ID)$)");
    const bool isNamedSo = !table.header().empty() && idHeading.find(table.header()[column]);
    std::unordered_set<u64> seen;
    return rows.size() > 2 && std::ranges::all_of(rows, [&](int row) {
               const auto id = parseInteger(table.cell(row, column));
               if (!id)
                   return isMissingNumber(table.cell(row, column));
               const bool isNew = seen.insert(u64(*id) - (isNamedSo ? 0 : row)).second;
               return isNamedSo ? isNew : seen.size() == 1;
           });
}

std::vector<ColumnCensus> takeCensus(const Table& table, const std::vector<int>& columns, std::span<const int> rows)
{
    constexpr std::size_t enoughRows = 100'000; // They are in random order.
    std::vector<ColumnCensus> found(columns.size());
    for (const int row : rows.first(std::min(rows.size(), enoughRows))) {
        for (std::size_t index = 0; index < columns.size(); ++index) {
            ColumnCensus& census = found[index];
            const std::string_view cell = table.cell(row, columns[index]);
            if (cell.empty())
                continue;
            const bool isNumeric = isNumber(cell);
            census.numbers += isNumeric;
            census.filled += isNumeric || !isMissingNumber(cell);
            if (census.texts.size() <= mostCategories)
                census.texts.insert(cell);
        }
    }
    return found;
}

void noteCount(std::vector<std::string>& notes, const std::map<std::string, i64>& counts, const char* sentence)
{
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [name, count] : counts)
        parts.push_back(parts.size() < 6 ? fmt::format("{} in {}", count, inQuotes(name)) : "…");
    parts.resize(std::min<std::size_t>(parts.size(), 7));
    if (!parts.empty())
        notes.push_back(fmt::format(fmt::runtime(sentence), joined(parts)));
}

}

bool isMissingNumber(std::string_view cell)
{
    static const std::set<std::string> words{"", "?", "-", ".", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"};
    return cell.size() <= 4 && words.contains(lowercase(cell));
}

std::vector<std::string>::const_iterator findCategory(const Table& table, const std::vector<std::string>& categories,
                                                      std::string_view cell)
{
    const auto found = std::ranges::find(categories, cell);
    return found != categories.end() || table.options().isLegacy
               ? found
               : std::ranges::find(categories, lowercase(cell), lowercase);
}

std::string nameOfColumn(const Table& table, int column)
{
    const bool isUnnamed = table.header().empty() || table.header()[column].empty();
    return isUnnamed ? fmt::format("column {}", column + 1) : table.header()[column];
}

std::vector<Feature> findFeatures(const Table& table, const std::vector<int>& columns, const std::set<int>& kept,
                                  std::span<const int> rows, std::vector<std::string>& notes)
{
    const std::vector<ColumnCensus> found = takeCensus(table, columns, rows);
    std::vector<Feature> features;
    std::vector<std::string> categorical;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const int column = columns[index];
        const auto& [filled, numbers, texts] = found[index];
        const auto leaveOut = [&](const std::string& why) {
            notes.push_back(fmt::format("Left out {}: {}.", table.titleOf(column), why));
        };
        const bool isNumeric =
            numbers == filled || (numbers >= 0.8 * double(filled) && texts.size() > mostCategoriesAmongNumbers);
        const bool mayLeave = columns.size() > 1 && !kept.contains(column);
        if (filled == 0) {
            leaveOut("it is empty");
        } else if (isNumeric && mayLeave && holdsIds(table, column, rows)) {
            leaveOut(fmt::format("it holds ids. To learn from it, set keep=#{}", column + 1));
        } else if (isNumeric) {
            features.push_back({nameOfColumn(table, column), column});
        } else if (texts.size() > mostCategories || (mayLeave && texts.size() > 8 && 2 * i64(texts.size()) > filled)) {
            leaveOut("it holds ids or free text");
        } else {
            features.push_back({nameOfColumn(table, column), column, {texts.begin(), texts.end()}});
            categorical.push_back(fmt::format("{} ({})", table.titleOf(column), texts.size()));
        }
    }
    if (!categorical.empty())
        notes.push_back("Each category is an input in " + joined(categorical) + ".");
    return features;
}

int inputCountOf(const std::vector<Feature>& features)
{
    int count = 0;
    for (const Feature& feature : features)
        count += std::max(1, int(feature.categories.size()));
    return count;
}

void requireFewCells(const Table& table, i64 rows, i64 inputs)
{
    if (rows * inputs > Dataset::mostCells)
        throw table.error(-1, fmt::format("rows times inputs may be at most {}, and here are {} times {}.",
                                          Dataset::mostCells, rows, inputs));
}

std::vector<float> readFeatures(const Table& table, const std::vector<Feature>& features, std::span<const int> rows,
                                std::vector<std::string>& notes)
{
    const i64 inputs = inputCountOf(features);
    requireFewCells(table, i64(rows.size()), inputs);
    std::vector<int> numeric;
    for (const Feature& feature : features) {
        if (feature.categories.empty())
            numeric.push_back(feature.column);
    }
    const Decimal mark = table.decimalMark(numeric);
    std::vector<i64> places(table.rows(), -1); // The file is read in its own order, which is kinder to the cache.
    for (std::size_t place = 0; place < rows.size(); ++place)
        places[rows[place]] = i64(place) * inputs;

    std::vector<float> values(rows.size() * inputs);
    std::map<std::string, i64> empty, unseen;
    for (int row = 0; row < table.rows(); ++row) {
        if (places[row] < 0)
            continue;
        float* next = &values[places[row]];
        for (const auto& [name, column, categories] : features) {
            const std::string_view cell = table.cell(row, column);
            if (!categories.empty()) {
                const auto found = findCategory(table, categories, cell);
                if (found == categories.end())
                    ++(cell.empty() ? empty : unseen)[name];
                for (auto category = categories.begin(); category != categories.end(); ++category)
                    *next++ = found == categories.end() ? NAN : float(category == found);
            } else if (const auto number = parseNumber(cell, mark); number && std::abs(*number) < 1e30) {
                *next++ = float(*number);
            } else if (isMissingNumber(cell)) {
                ++empty[name];
                *next++ = NAN;
            } else {
                table.number(row, column, mark, [&] { return table.titleOf(column); });
                throw table.error(row, inQuotes(cell) + " is too large; numbers must be below 1e30.");
            }
        }
    }
    noteCount(notes, empty, "Empty cells count as their column's mean in training: {}.");
    noteCount(notes, unseen, "Categories that training has not seen count as empty: {}.");
    return values;
}

}
