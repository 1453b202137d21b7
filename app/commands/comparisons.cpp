#include "app/commands/comparisons.h"

#include "app/commands/display.h"
#include "app/commands/terminal.h"
#include "app/formats/picture_files.h"
#include "ui/compare/comparison_plot.h"

#include <fmt/format.h>

namespace evoscope {

Comparison compareFolder(const Path& folder, int baseline)
{
    std::vector<std::string> warnings;
    const RunCourses runs = SweepFolder(folder).read(warnings);
    std::ranges::for_each(warnings, complain);
    return compare(runs, baseline);
}

void printComparison(Json keys, const Comparison& comparison, bool asJson)
{
    Json groups = Json::array();
    std::vector<std::vector<std::string>> lines{comparison.keys};
    lines[0].insert(lines[0].end(), {"runs", "reached", "median best", "evaluations (95%)", "beats first", "p (Holm)"});
    for (const RunGroup& group : comparison.groups) {
        Json settings = Json::object();
        for (std::size_t key = 0; key < comparison.keys.size(); ++key)
            settings[comparison.keys[key]] = group.values[key];
        groups.push_back({{"settings", settings},
                          {"runs", group.runs.size()},
                          {"successes", group.successes},
                          {"median_best", group.best},
                          {"median_evaluations", group.evaluations},
                          {"evaluations_low", group.fewest},
                          {"evaluations_high", group.most},
                          {"effect", group.effect},
                          {"p", group.p},
                          {"p_holm", group.correctedP}});
        std::vector<std::string>& line = lines.emplace_back(group.values);
        const std::string interval =
            std::isnan(group.fewest) ? "" : fmt::format(" ({:.0f} to {:.0f})", group.fewest, group.most);
        line.insert(line.end(),
                    {std::to_string(group.runs.size()), std::to_string(group.successes),
                     fmt::format("{:.8g}", group.best),
                     std::isinf(group.evaluations) ? "-" : fmt::format("{:.0f}{}", group.evaluations, interval),
                     std::isnan(group.p) ? "-" : fmt::format("{:.0f}%", 100 * group.effect),
                     std::isnan(group.p) ? "-" : fmt::format("{:.2g}", group.correctedP)});
    }
    if (asJson)
        keys["groups"] = groups;
    printKeys(keys, asJson);
    if (asJson || comparison.groups.empty())
        return;
    std::vector<std::size_t> widths(lines[0].size());
    for (const auto& line : lines)
        std::ranges::transform(line, widths, widths.begin(),
                               [](const std::string& cell, std::size_t width) { return std::max(cell.size(), width); });
    for (const auto& line : lines) {
        fmt::print("\n");
        for (std::size_t column = 0; column < line.size(); ++column)
            fmt::print("{:<{}}", line[column], column + 1 < line.size() ? widths[column] + 2 : 1);
    }
    fmt::print("\n");
}

void exportComparison(const Comparison& comparison, const Output& output, Against against)
{
    const std::string extension = extensionOf(output.path);
    requireWritable(output.path);
    if (comparison.groups.empty())
        throw InputError("That folder holds no run that has ended.");
    if (!output.view.empty() && output.view != "fitness")
        throw InputError("For a folder of runs, --view must be fitness.");
    if (extension == ".csv") {
        writeFile(output.path, writeComparisonCsv(comparison));
    } else if (isPicturePath(output.path) && extension != ".gif") {
        Figure figure = output.figure("fitness", {800, 500});
        figure.paint = [&](Canvas& canvas) { paintComparison(canvas, comparison, against); };
        startWidgets(false);
        writeFile(output.path, renderPicture(extension, {}, figure));
    } else {
        throw InputError(output.path, 0, "for a folder of runs, the name must end in one of .csv .pdf .png .svg.");
    }
}

}
