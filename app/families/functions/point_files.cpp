#include "app/families/functions/point_files.h"

#include "app/families/run_reader.h"
#include "app/io/csv_writer.h"
#include "app/io/table.h"

#include <fmt/format.h>

#include <ranges>

namespace evoscope {
namespace {

using NamedValues = std::map<std::string, double>;

const FunctionSnapshot& bestPointOf(const Snapshot& snapshot)
{
    const auto& details = snapshot.as<FunctionSnapshot>();
    if (details.champion.empty())
        throw InputError("The run has no champion yet.");
    return details;
}

/// A member's excesses are not stored, and are found again if the function is at hand.
FunctionSnapshot exportedPointOf(const ExportSource& source)
{
    const Function& function = source.setup.problem.as<Function>();
    FunctionSnapshot point = bestPointOf(source.snapshot);
    if (!point.excesses.empty() && std::isnan(point.excesses.front()) && function.measure) {
        std::ranges::fill(point.excesses, 0);
        function.measure(function.valuesAt(point.champion).data(), point.excesses.data(), nullptr);
    }
    return point;
}

/// By the kind of measure, and then by name.
Json measuresOf(const Criteria& criteria, const FunctionSnapshot& point)
{
    Json json = Json::object();
    for (int index = 0; const float value : point.objectives)
        json["objectives"][criteria.objectives[index++].name] = asWritten(value);
    for (int index = 0; const float value : point.descriptors)
        json["descriptors"][criteria.descriptors[index++].name] = asWritten(value);
    return json;
}

NamedValues valuesInRun(const Path& path)
{
    RunReader reader(path);
    const Problem& problem = reader.setup().problem;
    if (!problem.is<Function>())
        throw InputError(path, 0, "this is not a run of a function.");
    const Function& function = problem.as<Function>();
    const std::vector<double> x = function.valuesAt(bestPointOf(*reader.champion()).champion);
    NamedValues values;
    for (std::size_t index = 0; index < x.size(); ++index)
        values[function.variables[index].name] = x[index];
    return values;
}

NamedValues valuesInTable(const Path& path, const std::string& text, const Function& function)
{
    Table table(path, text, {.header = TableOptions::Header::Yes});
    table.findHeader([](std::string_view) { return false; });
    if (table.rows() != 1)
        throw table.error(1, "a point is one row under the names of its variables, and here are more.");
    std::map<int, std::string> names;
    for (const Dimension& variable : function.variables) {
        if (const auto found = std::ranges::find(table.header(), variable.name); found != table.header().end())
            names[int(found - table.header().begin())] = variable.name;
    }
    std::vector<int> columns(names.size());
    std::ranges::copy(names | std::views::keys, columns.begin());
    NamedValues values;
    const Decimal mark = table.decimalMark(columns);
    for (const int column : columns)
        values[names[column]] = table.number(0, column, mark, [&] { return table.titleOf(column); });
    return values;
}

NamedValues valuesIn(const Path& path, const Function& function)
{
    if (isRunPath(path))
        return valuesInRun(path);
    const std::string text = decodeText(path, readFile(path));
    if (!trimmed(text).starts_with('{'))
        return valuesInTable(path, text, function);
    return readJson(text, path.string() + ": the point",
                    [](const StoredJson& json) { return json.at("variables").get<NamedValues>(); });
}

}

Json pointKeys(const Function& function, const std::vector<double>& x, FunctionValue value,
               const std::vector<double>& excesses)
{
    Json json{{"feasible", FunctionSnapshot{.value = value}.isFeasible()}};
    for (std::size_t index = 0; index < x.size(); ++index)
        json["variables"][function.variables[index].name] = numberOf(x[index]);
    for (std::size_t index = 0; index < excesses.size(); ++index)
        json["constraints"][function.constraints[index]] = excesses[index];
    return json;
}

std::string writePointJson(const ExportSource& source)
{
    const Function& function = source.setup.problem.as<Function>();
    const FunctionSnapshot best = exportedPointOf(source);
    Json json{{"value", best.value.value}};
    json.update(pointKeys(function, function.valuesAt(best.champion), best.value, best.excesses));
    json.update(measuresOf(function.criteria, best));
    return toText(json, 2) + '\n';
}

std::string writePointCsv(const ExportSource& source)
{
    const Function& function = source.setup.problem.as<Function>();
    const FunctionSnapshot best = exportedPointOf(source);
    const std::vector<double> x = function.valuesAt(best.champion);
    std::vector<std::string> headings;
    DataGrid::Row row(x.begin(), x.end());
    for (const Dimension& variable : function.variables)
        headings.push_back(variable.name);
    headings.insert(headings.end(), {"value", "feasible"});
    row.insert(row.end(), {best.value.value, std::string(best.isFeasible() ? "yes" : "no")});
    headings.insert(headings.end(), function.constraints.begin(), function.constraints.end());
    row.insert(row.end(), best.excesses.begin(), best.excesses.end());
    for (const Json& kind : measuresOf(function.criteria, best)) {
        for (const auto& [name, value] : kind.items()) {
            headings.push_back(name);
            row.emplace_back(value.get<double>());
        }
    }
    return gridCsv(gridOfRows(headings, {row}));
}

bool isPointText(std::string_view text)
{
    return std::ranges::all_of(split(text, ','),
                               [](const std::string& part) { return parseReal(trimmed(part)).has_value(); });
}

std::string pointText(const std::vector<double>& x)
{
    return fmt::format("{}", fmt::join(x, ","));
}

void startWarm(Function& function, Declarations& declare)
{
    std::string text;
    declare.text("warm_start", text,
                 "A point to begin from: an exported one, an earlier run, or values with commas between.");
    if (text.empty())
        return;
    const std::vector<std::string> parts = split(text, ',');
    if (parts.size() != function.variables.size())
        throw SettingError("warm_start", fmt::format("warm_start must have {} values, not {}.",
                                                     function.variables.size(), parts.size()));
    for (const Dimension& variable : function.variables) {
        const auto value = parseReal(trimmed(parts[function.warmStart.size()]));
        if (!value || *value < variable.low || *value > variable.high)
            throw SettingError("warm_start", fmt::format("In warm_start, {} must be a number from {} to {}.",
                                                         inQuotes(variable.name), variable.low, variable.high));
        function.warmStart.push_back(variable.unitOf(*value));
    }
}

std::vector<double> readPoint(const Path& path, const Function& function)
{
    const NamedValues values = valuesIn(path, function);
    std::vector<double> x;
    for (const Dimension& variable : function.variables) {
        const auto found = values.find(variable.name);
        if (found == values.end())
            throw InputError(path, 0, "the point has no variable " + inQuotes(variable.name) + ".");
        const double value = x.emplace_back(found->second);
        const bool isWhole = variable.scale == Dimension::Scale::Integer;
        if (!(value >= variable.low && value <= variable.high) || (isWhole && value != std::trunc(value)))
            throw InputError(path, 0,
                             fmt::format("{} must be a {}number from {} to {}, not {}.", inQuotes(variable.name),
                                         isWhole ? "whole " : "", variable.low, variable.high, value));
    }
    if (values.size() > x.size())
        throw InputError(path, 0,
                         fmt::format("the point has {} variables, and the function only {}.", values.size(), x.size()));
    return x;
}

}
