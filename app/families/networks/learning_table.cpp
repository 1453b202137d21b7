#include "app/families/networks/learning_table.h"

#include "app/io/table_files.h"

#include "app/families/networks/feature_columns.h"
#include "app/families/networks/label_column.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <set>

namespace evoscope {
namespace {

struct LearningOptions {
    std::string label, ignored, kept;
    LabelKind kind = LabelKind::Auto;
    float validation = 0.2f;
    i64 splitSeed = 1;
    float noise = 1;
    TableOptions table;

    void declare(Declarations& declare)
    {
        declare.text("label", label, "The column to predict, by heading or number.");
        declare.choice("learn", kind, {"auto", "classes", "values"},
                       "Whether labels are classes, or values on a scale.");
        declare.text("ignore", ignored, "Columns not to learn from, with commas between.");
        declare.text("keep", kept, "Columns to learn from although they look like ids.");
        declare.real("validation", validation, 0, 0.9, "The share of the rows that is only measured, never learnt.");
        declare.integer("split", splitSeed, 0, 1'000'000'000,
                        "Picks the validation rows. The seed does not move them.");
        declare.real("noise", noise, 0, 100,
                     "Scales the noise on training inputs, which grows with inputs per row and curbs overfitting.");
        table.declare(declare);
    }
};

/// Networks compute in floats, which hold seven digits.
void noteLostDigits(const Task& task, std::vector<std::string>& notes)
{
    const Coding& coding = *task.coding;
    const auto check = [&](const std::string& name, double size, double spread) {
        if (std::abs(size) > 1e5 * std::max(spread, spread > 0 ? 0.0 : 100.0))
            notes.push_back(fmt::format("{} varies too little for its size to be learnt well. Subtract {:.7g} from it.",
                                        inQuotes(name), size));
    };
    for (int input = 0; input < task.inputCount(); ++input)
        check(task.inputs[input], coding.means[input], coding.scales[input] > 0 ? 1 / coding.scales[input] : 0);
    if (coding.classes.empty())
        check(task.outputs.front(), coding.offset, coding.gain / 6);
}

/// The labelled rows in random order, with the validation rows last. Returns how many come before those.
int splitRows(const Labels& labels, const LearningOptions& options, std::vector<int>& rows)
{
    std::vector<std::pair<u64, int>> shuffled;
    std::vector<double> quotas(std::max<std::size_t>(labels.classes.size(), 1));
    const auto quotaOf = [&](int row) -> double& {
        return quotas[labels.classes.empty() ? 0 : int(labels.ofRow[row])];
    };
    for (int row = 0; row < int(labels.ofRow.size()); ++row) {
        if (!std::isnan(labels.ofRow[row])) {
            shuffled.emplace_back(scramble(scramble(options.splitSeed) + shuffled.size()), row);
            ++quotaOf(row);
        }
    }
    std::ranges::sort(shuffled);
    for (double& quota : quotas)
        quota = std::min(std::round(quota * options.validation), quota - 1);
    std::vector<int> heldOut;
    for (const auto& [key, row] : shuffled)
        (quotaOf(row)-- > 0 ? heldOut : rows).push_back(row);
    const int trainingRows = int(rows.size());
    rows.insert(rows.end(), heldOut.begin(), heldOut.end());
    return trainingRows;
}

std::set<int> columnsNamed(const Table& table, const std::string& key, const std::string& list)
{
    std::set<int> columns;
    for (const std::string& name : split(list, ','))
        columns.insert(table.findColumn(key, name));
    return columns;
}

std::vector<int> inputColumns(const Table& table, const LearningOptions& options)
{
    std::set<int> others = columnsNamed(table, "ignore", options.ignored);
    others.insert(table.findColumn("label", options.label));
    std::vector<int> columns;
    for (int column = 0; column < table.columns(); ++column) {
        if (!others.contains(column))
            columns.push_back(column);
    }
    return columns;
}

/// A spreadsheet's last row, headed by a word that no other row has there.
bool endsWithTotals(const Table& table)
{
    static const std::set<std::string> words{"total", "totals", "grand total", "sum", "average", "mean"};
    const int last = table.rows() - 1;
    for (int row = 0; row < last; ++row) {
        if (table.cell(row, 0) == table.cell(last, 0))
            return false;
    }
    return last > 0 && words.contains(lowercase(table.cell(last, 0)));
}

Dataset readDataset(const Table& table, const LearningOptions& options, std::vector<std::string>& notes)
{
    const int label = table.findColumn("label", options.label);
    const Labels labels = readLabels(table, label, options.kind);
    Dataset data{.label = {nameOfColumn(table, label), label, labels.classes},
                 .hasHeader = !table.header().empty(),
                 .columns = table.columns()};
    noteDoubtfulClasses(labels.classes, notes);
    std::vector<int> rows;
    data.trainingRows = splitRows(labels, options, rows);
    if (const auto unlabelled = table.rows() - i64(rows.size()); unlabelled > 0)
        notes.push_back(fmt::format("Left out {} row{} without a label.", unlabelled, unlabelled > 1 ? "s" : ""));

    const std::vector<int> columns = inputColumns(table, options);
    const auto requireInputs = [&](std::size_t count) {
        if (count == 0 || count > Dataset::mostInputs)
            throw table.error(-1, fmt::format("there must be from 1 to {} inputs to learn from, and there are {}. {}",
                                              Dataset::mostInputs, count, joined(notes, " ")));
    };
    requireInputs(columns.size());
    data.features = findFeatures(table, columns, columnsNamed(table, "keep", options.kept),
                                 std::span(rows).first(data.trainingRows), notes);
    requireInputs(data.inputs = inputCountOf(data.features));
    std::set<std::string> names{data.label.name};
    for (const Feature& feature : data.features) {
        if (!names.insert(feature.name).second)
            throw table.error(-1, fmt::format("two columns are called {}. Rename one, or set ignore=#{}.",
                                              inQuotes(feature.name), feature.column + 1));
    }
    data.values = readFeatures(table, data.features, rows, notes);
    for (const int row : rows) {
        data.labels.push_back(labels.ofRow[row]);
        data.lines.push_back(table.line(row));
    }
    // On a linear model, such noise is a ridge penalty of a few rows for each input. Values overfit sooner.
    data.noise = options.noise * std::min(0.7f, (data.hasClasses() ? 0.75f : 2.25f) *
                                                    std::sqrt(float(data.inputs) / float(data.trainingRows)));
    return data;
}

/// A label that is a word must be a heading. Headings that are numbers count up, as pandas' own and years do.
bool promisesHeader(const Table& table, std::string_view label)
{
    if (!label.empty() && !parseOrdinal(label))
        return true;
    for (int column = 0; label.find(' ') != std::string_view::npos && column < table.width(0); ++column) {
        if (table.cell(0, column) == label) // Such as "column 3".
            return true;
    }
    const int first = table.cell(0, 0).empty(); // Over an index.
    const i64 start = parseInteger(table.cell(0, first)).value_or(-1);
    bool countsUp = start >= 0 && start < 10'000 && table.width(0) >= first + 2;
    for (int column = first; countsUp && column < table.width(0); ++column)
        countsUp = parseInteger(table.cell(0, column)) == start + column - first;
    if (countsUp && (table.width(0) < 4 || start == 1))
        table.doubt(0, "this row may be headings, or data. Set header=yes or header=no.");
    return countsUp;
}

/// Only numbers tell data from headings, and a label's heading is seldom one of its classes.
bool headerMayBeData(const Table& table, int label)
{
    for (int row = 0; row < table.rows(); ++row) {
        if (!table.header()[label].empty() && table.cell(row, label) == table.header()[label])
            return !isNumber(table.header()[label]);
    }
    return table.options().header == TableOptions::Header::Auto && table.numbersIn(0) == 0;
}

/// Leaves only the rows of data in `table`, and plain numbers in place of amounts.
Units tidyForLearning(Table& table, const LearningOptions& options, std::vector<std::string>& notes)
{
    const bool guessesHeader = options.table.header == TableOptions::Header::Auto;
    if (!options.table.isLegacy)
        table.requireOneSeparator();
    if (guessesHeader && promisesHeader(table, options.label))
        table.expectHeader();
    table.findHeader([](std::string_view) { return false; });
    table.ignoreUnits();
    notes.insert(notes.end(), table.warnings().begin(), table.warnings().end());
    if (options.label.empty())
        table.doubt(-1, "choose the column to predict, with label=COLUMN.");
    const int label = table.findColumn("label", options.label);
    if (table.header().empty())
        notes.emplace_back("The first row is taken for data. If it holds headings, set header=yes.");
    else if (guessesHeader && headerMayBeData(table, label))
        notes.push_back(fmt::format("Line {} is taken for headings, such as {}. If it holds data, set header=no.",
                                    table.headerLine(), table.titleOf(label)));
    if (endsWithTotals(table)) {
        notes.push_back(fmt::format("Left out line {}, which sums the others up.", table.line(table.rows() - 1)));
        table.dropLastRow();
    }
    if (options.table.isLegacy)
        return {};
    std::vector<int> columns = inputColumns(table, options);
    if (options.kind != LabelKind::Classes)
        columns.push_back(label);
    return readAmounts(table, columns, notes);
}

}

Units unitsOfLearningTable(const std::string& name, std::string_view bytes, bool isLegacy, const Settings& settings)
{
    const auto options = optionsFrom(settings, LearningOptions{.table = {.isLegacy = isLegacy}});
    Table table = readTable(name, bytes, options.table);
    std::vector<std::string> notes;
    return tidyForLearning(table, options, notes);
}

Task readLearningTable(const std::string& title, const std::string& name, std::string_view bytes, bool isLegacy,
                       Declarations& declare, std::vector<std::string>& notes)
try {
    LearningOptions options{.table = {.isLegacy = isLegacy}};
    options.declare(declare);
    Table table = readTable(name, bytes, options.table);
    tidyForLearning(table, options, notes);
    auto data = std::make_shared<const Dataset>(readDataset(table, options, notes));
    notes.insert(notes.begin(),
                 fmt::format("Learning {} ({}) from {} standardised input{}, on {} rows; {} more are for validation.",
                             inQuotes(data->label.name),
                             data->hasClasses() ? fmt::format("{} classes", data->label.categories.size()) : "values",
                             data->inputs, data->inputs > 1 ? "s" : "", data->trainingRows, data->validationRows()));
    Task task = taskOf(title, std::move(data));
    noteLostDigits(task, notes);
    return task;
} catch (AmbiguousTable& doubt) {
    doubt.preview.isLearnt = true;
    throw;
}

}
