#include "app/cli/comparisons.h"

#include "app/cli/terminal.h"
#include "app/families/data_formats.h"
#include "app/service/graphics_access.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

Json keysOf(const Comparison& comparison, const RunGroup& group)
{
    Json settings = Json::object();
    for (std::size_t key = 0; key < comparison.keys.size(); ++key)
        settings[comparison.keys[key]] = group.values[key];
    Json json{{"settings", settings},
              {"runs", group.runs.size()},
              {"successes", group.successes},
              {"median_best", group.best}};
    const auto addCost = [&](const std::string& name, const CostToTarget& cost) {
        json["median_" + name] = cost.median;
        json[name + "_low"] = cost.low;
        json[name + "_high"] = cost.high;
    };
    addCost("evaluations", group.evaluations);
    json.update({{"effect", group.effect}, {"p", group.p}, {"p_holm", group.correctedP}});
    addCost("episodes", group.episodes);
    addCost("steps", group.steps);
    if (group.indicator)
        json["median_" + comparison.indicator] = *group.indicator;
    return json;
}

std::string costCell(const CostToTarget& cost, bool hasInterval)
{
    if (!std::isfinite(cost.median))
        return "-";
    return fmt::format("{:.0f}", cost.median) +
           (hasInterval && !std::isnan(cost.low) ? fmt::format(" ({:.0f} to {:.0f})", cost.low, cost.high) : "");
}

std::vector<std::vector<std::string>> tableOf(const Comparison& comparison)
{
    const bool hasEpisodes = comparison.counts(Against::Episodes);
    const bool costsEpisodes = comparison.cost == Against::Episodes;
    std::vector<std::vector<std::string>> lines{comparison.keys};
    lines[0].insert(lines[0].end(), {"runs", "reached", "median best", "evaluations (95%)", "beats first", "p (Holm)"});
    if (hasEpisodes)
        lines[0].insert(lines[0].end(), {costsEpisodes ? "total episodes (95%)" : "total episodes", "total steps"});
    if (!comparison.indicator.empty())
        lines[0].push_back("median " + comparison.indicator);
    for (const RunGroup& group : comparison.groups) {
        std::vector<std::string>& line = lines.emplace_back();
        for (const std::string& value : group.values)
            line.push_back(abbreviated(value, 60));
        line.insert(line.end(), {std::to_string(group.runs.size()), std::to_string(group.successes),
                                 fmt::format("{:.8g}", group.best), costCell(group.evaluations, true),
                                 std::isnan(group.p) ? "-" : fmt::format("{:.0f}%", 100 * group.effect),
                                 std::isnan(group.p) ? "-" : fmt::format("{:.2g}", group.correctedP)});
        if (hasEpisodes)
            line.insert(line.end(), {costCell(group.episodes, costsEpisodes), costCell(group.steps, false)});
        if (group.indicator)
            line.push_back(fmt::format("{:.8g}", *group.indicator));
    }
    return lines;
}

void printTable(const std::vector<std::vector<std::string>>& lines)
{
    std::vector<std::size_t> widths(lines[0].size());
    for (const auto& line : lines)
        std::ranges::transform(line, widths, widths.begin(), [](const std::string& cell, std::size_t width) {
            return std::max(characterCount(cell), width);
        });
    for (const auto& line : lines) {
        fmt::print("\n");
        for (std::size_t column = 0; column < line.size(); ++column)
            fmt::print("{:<{}}", line[column], column + 1 < line.size() ? widths[column] + 2 : 1);
    }
    fmt::print("\n");
}

}

Comparison compareFolder(const Path& folder, int baseline)
{
    std::vector<std::string> warnings;
    Comparison comparison = compare(SweepFolder(folder).read(warnings), baseline);
    if (!comparison.warning.empty())
        warnings.push_back(comparison.warning);
    std::ranges::for_each(warnings, complain);
    return comparison;
}

void printComparison(Json keys, const Comparison& comparison, bool asJson)
{
    keys["tested"] = comparison.tested();
    if (asJson) {
        keys["warning"] = comparison.warning.empty() ? Json() : Json(comparison.warning);
        keys["groups"] = Json::array();
        for (const RunGroup& group : comparison.groups)
            keys["groups"].push_back(keysOf(comparison, group));
    }
    printKeys(keys, asJson);
    if (!asJson && !comparison.groups.empty())
        printTable(tableOf(comparison));
}

void exportComparison(Comparison comparison, const Output& output)
{
    const std::string extension = extensionOf(output.path);
    requireWritable(output.path);
    if (comparison.groups.empty())
        throw InputError("That folder holds no run that has ended.");
    if (!output.view.empty() && output.view != "fitness")
        throw InputError("For a folder of runs, --view must be fitness.");
    const Against against = output.against.value_or(comparison.cost);
    if (!comparison.counts(against))
        throw InputError(fmt::format("These runs hold no count of {}.", measureOf(against).name));
    requireLabelCount(output, comparison.groups.size(), "groups");
    for (std::size_t group = 0; group < output.labels.size(); ++group)
        comparison.groups[group].label = output.labels[group];
    if (extension == ".csv") {
        writeFile(output.path,
                  output.view.empty() ? writeComparisonCsv(comparison) : writeCurvesCsv(comparison, against));
    } else if (isPicturePath(output.path) && !isAnimationPath(output.path)) {
        writeFile(output.path, graphics().draw(output, comparison, against));
    } else {
        throw InputError(output.path, 0, "for a folder of runs, the name must end in one of .csv .pdf .png .svg.");
    }
}

}
