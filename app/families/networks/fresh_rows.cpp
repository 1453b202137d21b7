#include "app/families/networks/fresh_rows.h"

#include "app/io/encodings.h"
#include "app/io/sheets/sheet.h"
#include "app/io/table_files.h"

#include "app/families/networks/feature_columns.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

/// By its heading, or by its place where either table has none.
int matchColumn(const Table& table, const Dataset& learnt, const Feature& feature)
{
    const std::vector<std::string>& header = table.header();
    if (learnt.hasHeader && !header.empty() && feature.name != fmt::format("column {}", feature.column + 1)) {
        if (feature.column < table.columns() && header[feature.column] == feature.name)
            return feature.column;
        const std::vector<int> found = table.columnsCalled(feature.name);
        if (found.size() != 1)
            throw table.error(-1, fmt::format("the network needs one column called {}, and there are {}.{}",
                                              inQuotes(feature.name), found.size(), suggestion(feature.name, header)));
        return found.front();
    }
    const bool lacksLabel = table.columns() == learnt.columns - 1 && feature.column != learnt.label.column;
    if (table.columns() != learnt.columns && !lacksLabel)
        throw table.error(-1, fmt::format("without headings, the table needs the {} columns that were learnt from, in "
                                          "their order, and it has {}.",
                                          learnt.columns, table.columns()));
    return feature.column - (lacksLabel && feature.column > learnt.label.column);
}

/// Adds the labels, and returns the rows that have one.
std::vector<int> readFreshLabels(const Table& table, const Dataset& learnt, int label, std::vector<double>& labels)
{
    const Decimal mark = table.decimalMark({&label, 1});
    const std::vector<std::string>& classes = learnt.label.categories;
    std::vector<int> rows;
    for (int row = 0; row < table.rows(); ++row) {
        const std::string_view cell = table.cell(row, label);
        const auto number = parseNumber(cell, mark);
        auto found = std::ranges::find_if(classes, [&](const std::string& known) {
            return withoutUnit(known) == cell ||
                   (number && *number == std::trunc(*number) && number == parseReal(withoutUnit(known)));
        });
        if (found == classes.end())
            found = findCategory(table, classes, cell);
        if (found == classes.end() && isMissingNumber(cell))
            continue;
        rows.push_back(row);
        if (learnt.hasClasses())
            labels.push_back(found == classes.end() ? -1 : double(found - classes.begin()));
        else
            labels.push_back(table.number(row, label, mark, [&] { return table.titleOf(label); }));
    }
    return rows;
}

/// So that each prediction stays beside its row.
void insertBlankRows(const Table& table, const Dataset& learnt, std::vector<float>& values,
                     std::vector<std::string>& notes)
{
    const auto linesBefore = [&](long line) {
        return std::ranges::lower_bound(table.blankLines(), line) - table.blankLines().begin();
    };
    const long top = table.headerLine();
    const auto blanks = linesBefore(table.line(table.rows() - 1)) - linesBefore(top);
    if (blanks == 0)
        return;
    requireFewCells(table, table.rows() + blanks, learnt.inputs);
    std::vector<float> spread((table.rows() + blanks) * learnt.inputs, NAN);
    for (int row = 0; row < table.rows(); ++row)
        std::copy_n(&values[i64(row) * learnt.inputs], learnt.inputs,
                    &spread[(row + linesBefore(table.line(row)) - linesBefore(top)) * learnt.inputs]);
    values = std::move(spread);
    notes.push_back(fmt::format("Rows whose cells are all blank get the prediction for the means: {}.", blanks));
}

}

FreshRows readFreshRows(const Dataset& learnt, const std::string& name, std::string_view bytes, TableOptions options,
                        bool wantsLabels, std::vector<std::string>& notes, const std::function<Units()>& learntUnits)
{
    if (options.header == TableOptions::Header::Auto)
        options.header = learnt.hasHeader ? TableOptions::Header::Yes : TableOptions::Header::No;
    const std::string start = holdsSheets(name, bytes) ? "" : decodeText(name, bytes.substr(0, 1 << 16));
    const std::string_view firstLine = trimmed(std::string_view(start).substr(0, start.find('\n')));
    if (options.separator == TableOptions::Separator::Auto && firstLine == learnt.features.front().name)
        options.separator = TableOptions::Separator::Tab; // One column, whose commas are decimal.
    Table table = readTable(name, bytes, options);
    std::set<std::string_view> names;
    for (const Feature& feature : learnt.features)
        names.insert(feature.name);
    table.findHeader([&](std::string_view cell) { return names.contains(cell); });
    table.ignoreUnits();
    notes.insert(notes.end(), table.warnings().begin(), table.warnings().end());
    std::optional<Units> units;
    const auto prepareColumn = [&](const Feature& feature) {
        const int column = matchColumn(table, learnt, feature);
        if (feature.categories.empty())
            readAmountsIn(table, column, [&] {
                if (!units)
                    units = learntUnits ? learntUnits() : Units();
                return (*units)[feature.column];
            });
        return column;
    };
    std::vector<Feature> features = learnt.features;
    for (Feature& feature : features)
        feature.column = prepareColumn(feature);

    FreshRows fresh;
    std::vector<int> rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    if (wantsLabels)
        rows = readFreshLabels(table, learnt, prepareColumn(learnt.label), fresh.labels);
    fresh.values = readFeatures(table, features, rows, notes);
    if (const auto unknownLabels = std::ranges::count(fresh.labels, -1); unknownLabels > 0 && learnt.hasClasses())
        notes.push_back(fmt::format("Rows of a class that was not learnt count as wrong: {}.", unknownLabels));
    if (!wantsLabels)
        insertBlankRows(table, learnt, fresh.values, notes);
    return fresh;
}

}
