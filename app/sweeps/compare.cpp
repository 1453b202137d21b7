#include "app/sweeps/compare.h"

#include "app/formats/csv_writer.h"
#include "app/runs/stop.h"
#include "app/sweeps/rank_statistics.h"

#include <set>

namespace evoscope {
namespace {

std::string settingOf(const RunCourse& run, const std::string& key)
{
    return run.settings.contains(key) ? run.settings.at(key) : std::string();
}

/// A setting that merely follows from the problem or the algorithm, as their defaults do, tells no groups apart.
std::vector<std::string> differingKeys(const RunCourses& runs)
{
    std::map<std::string, std::set<std::string>> kinds;
    std::map<std::array<std::string, 3>, std::set<std::string>> values;
    for (const auto& run : runs) {
        for (const auto& [key, value] : run->settings) {
            if (key == "problem" || key == "algorithm" || key == "stop")
                kinds[key].insert(value);
            else if (key != "seed")
                values[{key, settingOf(*run, "problem"), key == "input" ? "" : settingOf(*run, "algorithm")}].insert(
                    value);
        }
    }
    std::vector<std::string> keys;
    for (const char* key : {"problem", "algorithm", "stop"}) {
        if (kinds[key].size() > 1)
            keys.emplace_back(key);
    }
    for (const auto& [place, seen] : values) {
        if (seen.size() > 1 && std::ranges::count(keys, place[0]) == 0)
            keys.push_back(place[0]);
    }
    return keys;
}

/// Numbers sort as numbers.
std::pair<double, std::string> orderOf(const std::string& value)
{
    return {parseReal(value).value_or(INFINITY), value};
}

/// Lower is better.
std::vector<double> lossesOf(const RunGroup& group, bool areEvaluations)
{
    std::vector<double> losses;
    for (const auto& run : group.runs) {
        const RunCourse::Record& last = run->records.back();
        const bool counts = areEvaluations ? run->stopped == stopped::target : !std::isnan(last.best);
        losses.push_back(!counts          ? INFINITY
                         : areEvaluations ? last.when[int(Against::Evaluations)]
                         : run->maximizes ? -last.best
                                          : last.best);
    }
    return losses;
}

std::vector<std::string> textCells(const std::vector<std::string>& texts)
{
    std::vector<std::string> cells(texts.size());
    std::ranges::transform(texts, cells.begin(), [](const std::string& text) { return csvCell(text); });
    return cells;
}

}

Comparison compare(const RunCourses& runs, int baseline)
{
    Comparison comparison{differingKeys(runs)};
    std::map<std::vector<std::pair<double, std::string>>, RunGroup> groups;
    std::set<Settings> seen;
    for (const auto& run : runs) {
        if (!seen.insert(run->settings).second)
            continue; // The same run under another name is no more evidence.
        std::vector<std::string> values;
        std::vector<std::pair<double, std::string>> order;
        order.reserve(comparison.keys.size());
        for (const std::string& key : comparison.keys)
            order.push_back(orderOf(values.emplace_back(settingOf(*run, key))));
        RunGroup& group = groups[order];
        group.values = values;
        group.runs.push_back(run);
        group.successes += run->stopped == stopped::target;
        comparison.testsEvaluations |= group.successes > 0;
    }
    for (auto& [order, group] : groups) {
        std::ranges::stable_sort(group.runs, {}, [](const auto& run) { return orderOf(settingOf(*run, "seed")); });
        group.best = (group.runs.front()->maximizes ? -1 : 1) * medianOf(lossesOf(group, false)).value;
        const Median evaluations = medianOf(lossesOf(group, true));
        group.evaluations = evaluations.value, group.fewest = evaluations.low, group.most = evaluations.high;
        comparison.groups.push_back(std::move(group));
    }

    comparison.baseline = baseline >= 0 && baseline < int(groups.size()) ? baseline : 0;
    std::vector<double> ps;
    for (RunGroup& group : comparison.groups) {
        if (const RunGroup& other = comparison.groups[comparison.baseline];
            &other != &group &&
            settingOf(*other.runs.front(), "problem") == settingOf(*group.runs.front(), "problem")) {
            const RankTest test =
                mannWhitney(lossesOf(group, comparison.testsEvaluations), lossesOf(other, comparison.testsEvaluations));
            group.p = test.p, group.effect = test.effect;
        }
        ps.push_back(group.p);
    }
    ps = correctedForMany(ps);
    for (std::size_t index = 0; index < ps.size(); ++index)
        comparison.groups[index].correctedP = ps[index];
    return comparison;
}

std::string writeComparisonCsv(const Comparison& comparison)
{
    std::vector<std::string> cells = textCells(comparison.keys);
    cells.insert(cells.end(), {"runs", "success_rate", "median_best", "median_evaluations", "evaluations_low",
                               "evaluations_high", "effect", "p", "p_holm", "tested"});
    std::string text = csvLine(cells);
    for (const RunGroup& group : comparison.groups) {
        cells = textCells(group.values);
        const auto runs = double(group.runs.size());
        for (const double number : {runs, group.successes / runs, group.best, group.evaluations, group.fewest,
                                    group.most, group.effect, group.p, group.correctedP})
            cells.push_back(csvCell(number));
        cells.emplace_back(comparison.testsEvaluations ? "evaluations" : "best");
        text += csvLine(cells);
    }
    return text;
}

std::string writeSummaryCsv(const Comparison& comparison)
{
    std::vector<std::string> cells = textCells(comparison.keys);
    cells.insert(cells.end(), {"seed", "best", "generations", "evaluations", "seconds", "stopped", "file"});
    std::string text = csvLine(cells);
    for (const RunGroup& group : comparison.groups) {
        for (const auto& run : group.runs) {
            const auto& [when, best] = run->records.back();
            cells = textCells(group.values);
            cells.insert(cells.end(),
                         {csvCell(settingOf(*run, "seed")), csvCell(best), csvCell(when[0]), csvCell(when[1]),
                          csvCell(when[2]), csvCell(run->stopped), csvCell(Path(run->file).filename().string())});
            text += csvLine(cells);
        }
    }
    return text;
}

bool isSummaryCsv(std::string_view text)
{
    return text.substr(0, text.find('\n') + 1).ends_with(writeSummaryCsv({}));
}

}
