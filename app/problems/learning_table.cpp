#include "app/problems/learning_table.h"

#include "app/problems/feature_columns.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <numeric>
#include <set>

namespace evoscope {
namespace {

struct LearningOptions {
    enum class Kind { Auto, Classes, Values };

    std::string label, ignored, kept;
    Kind kind = Kind::Auto;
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

struct Labels {
    std::vector<std::string> classes;
    std::vector<double> ofRow; ///< NaN for a row that has none.
};

/// Numbers, so that 1 and 1.0 are one class; empty if they are text.
std::vector<double> labelNumbers(const Table& table, int column, LearningOptions::Kind kind)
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
    const bool hasSlips = kind == LearningOptions::Kind::Auto && numbers >= 0.8 * filled && texts.size() > 20;
    if (kind != LearningOptions::Kind::Values && (numbers == 0 || (numbers < filled && !hasSlips)))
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

Labels readLabels(const Table& table, int column, LearningOptions::Kind kind)
{
    using Key = std::pair<double, std::string_view>;
    std::vector<double> numbers = labelNumbers(table, column, kind);
    if (kind == LearningOptions::Kind::Classes &&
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
    if (!numbers.empty() && kind != LearningOptions::Kind::Classes &&
        (kind == LearningOptions::Kind::Values || !areFew))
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

std::vector<int> columnsNamed(const Table& table, const std::string& key, const std::string& list)
{
    std::vector<int> columns;
    for (const std::string& name : split(list, ','))
        columns.push_back(table.findColumn(key, name));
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
    if (options.label.empty())
        table.doubt(-1, "choose the column to predict, with label=COLUMN.");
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

    std::vector<int> columns(table.columns());
    std::iota(columns.begin(), columns.end(), 0);
    std::erase(columns, label);
    for (const int column : columnsNamed(table, "ignore", options.ignored))
        std::erase(columns, column);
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
    if (!label.empty() && !parseInteger(label.substr(label.starts_with('#'))))
        return true;
    const int first = table.cell(0, 0).empty(); // Over an index.
    const i64 start = parseInteger(table.cell(0, first)).value_or(-1);
    bool countsUp = start >= 0 && start < 10'000 && table.width(0) >= first + 2;
    for (int column = first; countsUp && column < table.width(0); ++column)
        countsUp = parseInteger(table.cell(0, column)) == start + column - first;
    if (countsUp && (table.width(0) < 4 || start == 1))
        table.doubt(0, "this row may be headings, or data. Set header=yes or header=no.");
    return countsUp;
}

/// By its heading, or by its place where either table has none.
int matchColumn(const Table& table, const Dataset& learnt, const Feature& feature)
{
    const std::vector<std::string>& header = table.header();
    const auto isSame = [&](const std::string& heading) { return lowercase(heading) == lowercase(feature.name); };
    if (learnt.hasHeader && !header.empty() && feature.name != fmt::format("column {}", feature.column + 1)) {
        if (feature.column < table.columns() && header[feature.column] == feature.name)
            return feature.column;
        if (const auto count = std::ranges::count_if(header, isSame); count != 1)
            throw table.error(-1, fmt::format("the network needs one column called {}, and there are {}.{}",
                                              inQuotes(feature.name), count, suggestion(feature.name, header)));
        return int(std::ranges::find_if(header, isSame) - header.begin());
    }
    const bool lacksLabel = table.columns() == learnt.columns - 1 && feature.column != learnt.label.column;
    if (table.columns() != learnt.columns && !lacksLabel)
        throw table.error(-1, fmt::format("without headings, the table needs the {} columns that were learnt from, in "
                                          "their order, and it has {}.",
                                          learnt.columns, table.columns()));
    return feature.column - (lacksLabel && feature.column > learnt.label.column);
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
    std::vector<float> spread((table.rows() + blanks) * learnt.inputs, NAN);
    for (int row = 0; row < table.rows(); ++row)
        std::copy_n(&values[i64(row) * learnt.inputs], learnt.inputs,
                    &spread[(row + linesBefore(table.line(row)) - linesBefore(top)) * learnt.inputs]);
    values = std::move(spread);
    notes.push_back(fmt::format("Rows whose cells are all blank get the prediction for the means: {}.", blanks));
}

}

Task readLearningTable(const std::string& title, const std::string& name, std::string_view text, Declarations& declare,
                       std::vector<std::string>& notes)
try {
    LearningOptions options;
    options.declare(declare);
    Table table(name, text, options.table);
    if (options.table.header == TableOptions::Header::Auto && promisesHeader(table, options.label))
        table.expectHeader();
    table.findHeader([](std::string_view) { return false; });
    table.ignoreUnits();
    if (table.header().empty())
        notes.emplace_back("The first row is taken for data. If it holds headings, set header=yes.");
    if (endsWithTotals(table)) {
        notes.push_back(fmt::format("Left out line {}, which sums the others up.", table.line(table.rows() - 1)));
        table.dropLastRow();
    }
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

FreshRows readFreshRows(const Dataset& learnt, const std::string& name, std::string_view text, TableOptions options,
                        bool wantsLabels, std::vector<std::string>& notes)
{
    if (options.header == TableOptions::Header::Auto)
        options.header = learnt.hasHeader ? TableOptions::Header::Yes : TableOptions::Header::No;
    const std::string_view firstLine = trimmed(text.substr(0, text.find('\n')));
    if (options.separator == TableOptions::Separator::Auto && firstLine == learnt.features.front().name)
        options.separator = TableOptions::Separator::Tab; // One column, whose commas are decimal.
    Table table(name, text, options);
    table.findHeader(
        [&](std::string_view cell) { return std::ranges::count(learnt.features, cell, &Feature::name) > 0; });
    table.ignoreUnits();
    std::vector<Feature> features = learnt.features;
    for (Feature& feature : features)
        feature.column = matchColumn(table, learnt, feature);

    FreshRows fresh;
    std::vector<int> rows;
    const int label = wantsLabels ? matchColumn(table, learnt, learnt.label) : 0;
    const Decimal mark = wantsLabels ? table.decimalMark({&label, 1}) : Decimal::Point;
    const std::vector<std::string>& classes = learnt.label.categories;
    for (int row = 0; row < table.rows(); ++row) {
        const std::string_view cell = table.cell(row, label);
        const auto number = parseNumber(cell, mark);
        const auto found = std::ranges::find_if(classes, [&](const std::string& known) {
            return withoutUnit(known) == cell ||
                   (number && *number == std::trunc(*number) && number == parseReal(withoutUnit(known)));
        });
        if (wantsLabels && found == classes.end() && isMissingNumber(cell))
            continue;
        rows.push_back(row);
        if (wantsLabels && learnt.hasClasses())
            fresh.labels.push_back(found == classes.end() ? -1 : double(found - classes.begin()));
        else if (wantsLabels)
            fresh.labels.push_back(table.number(row, label, mark, [&] { return table.titleOf(label); }));
    }
    fresh.values = readFeatures(table, features, rows, notes);
    if (const auto strangers = std::ranges::count(fresh.labels, -1); strangers > 0 && learnt.hasClasses())
        notes.push_back(fmt::format("Rows of a class that was not learnt count as wrong: {}.", strangers));
    if (!wantsLabels)
        insertBlankRows(table, learnt, fresh.values, notes);
    return fresh;
}

}
