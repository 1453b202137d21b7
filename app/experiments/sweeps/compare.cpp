#include "app/experiments/sweeps/compare.h"

#include "app/experiments/sweeps/fairness.h"
#include "app/experiments/sweeps/rank_statistics.h"
#include "app/io/csv_writer.h"
#include "app/runs/stop.h"

#include <fmt/format.h>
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

/// Lower is better. They are what reaching the target cost or, without a `cost`, the best scores.
std::vector<double> lossesOf(const RunGroup& group, std::optional<Against> cost)
{
    std::vector<double> losses;
    for (const auto& run : group.runs) {
        const RunCourse::Record& last = run->records.back();
        const bool counts = cost ? run->stopped == stopped::target : !std::isnan(last.best);
        losses.push_back(!counts ? INFINITY : cost ? last.when[int(*cost)] : run->maximizes ? -last.best : last.best);
    }
    return losses;
}

std::vector<double> lossesOfIndicator(const RunGroup& group)
{
    std::vector<double> losses(group.runs.size());
    std::ranges::transform(group.runs, losses.begin(), [](const auto& run) { return -run->records.back().indicator; });
    return losses;
}

/// An indicator can be compared only if all runs measure it alike.
std::string warningOfIndicator(const RunCourses& runs)
{
    for (const char* key : {"floor", "reference", "cells", "descriptors", "reach"}) {
        const std::string first = settingOf(*runs.front(), key);
        if (first.find("auto") != std::string::npos)
            return fmt::format("Each run has chosen its own {0}, so their {1} may not be comparable. Set {0}.", key,
                               runs.front()->indicator);
        if (std::ranges::any_of(runs, [&](const auto& run) { return settingOf(*run, key) != first; }))
            return fmt::format("These runs differ in {}, so their {} is not comparable.", key, runs.front()->indicator);
    }
    return {};
}

CostToTarget costOf(const RunGroup& group, Against against)
{
    if (!group.counts(against))
        return {};
    const Median median = medianOf(lossesOf(group, against));
    return {median.value, median.low, median.high};
}

bool shareProblem(const RunGroup& first, const RunGroup& second)
{
    return std::ranges::all_of(std::array{"problem", "input"}, [&](const char* key) {
        return settingOf(*first.runs.front(), key) == settingOf(*second.runs.front(), key);
    });
}

/// What is tested, and whether the budget was fair, follows from the groups that share the baseline's problem.
void chooseTest(Comparison& comparison)
{
    std::vector<Settings> settings;
    std::set<std::string> budgets;
    for (const RunGroup& group : comparison.groups) {
        if (!shareProblem(group, comparison.groups[comparison.baseline]))
            continue;
        settings.push_back(group.runs.front()->settings);
        comparison.testsCost |= group.successes > 0;
        for (const auto& run : group.runs)
            budgets.insert(run->stopped);
    }
    const std::set<std::string> varied = keysThatDiffer(settings);
    comparison.cost = varied.contains("episodes") ? Against::Episodes : Against::Evaluations;
    for (const std::string& budget : budgets) {
        if (comparison.warning.empty())
            comparison.warning = warningOfBudget(budget, varied);
    }
}

void testAgainstBaseline(Comparison& comparison)
{
    const auto losses = [&](const RunGroup& group) {
        return comparison.testsCost ? lossesOf(group, comparison.cost)
               : group.indicator    ? lossesOfIndicator(group)
                                    : lossesOf(group, {});
    };
    std::vector<double> ps;
    for (RunGroup& group : comparison.groups) {
        if (const RunGroup& other = comparison.groups[comparison.baseline];
            &other != &group && shareProblem(group, other)) {
            const RankTest test = mannWhitney(losses(group), losses(other));
            group.p = test.p, group.effect = test.effect;
        }
        ps.push_back(group.p);
    }
    ps = correctedForMany(ps);
    for (std::size_t index = 0; index < ps.size(); ++index)
        comparison.groups[index].correctedP = ps[index];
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
    }
    const auto sharesIndicator = [&](const auto& run) { return run->indicator == runs.front()->indicator; };
    if (!runs.empty() && !runs.front()->indicator.empty() && std::ranges::all_of(runs, sharesIndicator)) {
        comparison.indicator = runs.front()->indicator;
    }
    for (auto& [order, group] : groups) {
        if (!comparison.indicator.empty())
            group.indicator = -medianOf(lossesOfIndicator(group)).value;
        std::ranges::stable_sort(group.runs, {}, [](const auto& run) { return orderOf(settingOf(*run, "seed")); });
        group.best = (group.runs.front()->maximizes ? -1 : 1) * medianOf(lossesOf(group, {})).value;
        group.evaluations = costOf(group, Against::Evaluations);
        group.episodes = costOf(group, Against::Episodes);
        group.steps = costOf(group, Against::Steps);
        comparison.groups.push_back(std::move(group));
    }

    comparison.baseline = baseline >= 0 && baseline < int(groups.size()) ? baseline : 0;
    chooseTest(comparison);
    if (const std::string more = comparison.indicator.empty() ? "" : warningOfIndicator(runs); !more.empty())
        comparison.warning += (comparison.warning.empty() ? "" : " ") + more;
    testAgainstBaseline(comparison);
    return comparison;
}

std::string writeComparisonCsv(const Comparison& comparison)
{
    std::vector<std::string> cells = textCells(comparison.keys);
    cells.insert(cells.end(), {"runs", "success_rate", "median_best", "median_evaluations", "evaluations_low",
                               "evaluations_high", "effect", "p", "p_holm", "tested", "median_episodes", "episodes_low",
                               "episodes_high", "median_steps", "steps_low", "steps_high"});
    if (!comparison.indicator.empty())
        cells.push_back("median_" + comparison.indicator);
    std::string text = csvLine(cells);
    for (const RunGroup& group : comparison.groups) {
        cells = textCells(group.values);
        const auto runs = double(group.runs.size());
        for (const double number :
             {runs, group.successes / runs, group.best, group.evaluations.median, group.evaluations.low,
              group.evaluations.high, group.effect, group.p, group.correctedP})
            cells.push_back(csvCell(number));
        cells.emplace_back(comparison.tested());
        for (const CostToTarget& cost : {group.episodes, group.steps})
            cells.insert(cells.end(), {csvCell(cost.median), csvCell(cost.low), csvCell(cost.high)});
        if (group.indicator)
            cells.push_back(csvCell(*group.indicator));
        text += csvLine(cells);
    }
    return text;
}

std::string writeCurvesCsv(const Comparison& comparison, Against against)
{
    std::vector<DataGrid::Row> rows;
    for (int group = 0; group < std::ssize(comparison.groups); ++group) {
        for (const Band& band : comparison.groups[group].bands(against, 0, comparison.extent(against), 400))
            rows.push_back({comparison.labelOf(group), band.x, band.low, band.median, band.high});
    }
    return gridCsv(gridOfRows({"group", measureOf(against).name, "lower_quartile", "median", "upper_quartile"}, rows));
}

std::string writeSummaryCsv(const Comparison& comparison)
{
    std::vector<std::string> cells = textCells(comparison.keys);
    cells.insert(cells.end(), {"seed", "best", "generations", "evaluations", "seconds", "stopped", "file",
                               "total_episodes", "total_steps"});
    if (!comparison.indicator.empty())
        cells.push_back(comparison.indicator);
    std::string text = csvLine(cells);
    for (const RunGroup& group : comparison.groups) {
        for (const auto& run : group.runs) {
            const auto& [when, best, indicator] = run->records.back();
            cells = textCells(group.values);
            cells.insert(cells.end(),
                         {csvCell(settingOf(*run, "seed")), csvCell(best), csvCell(when[0]), csvCell(when[1]),
                          csvCell(when[2]), csvCell(run->stopped), csvCell(Path(run->file).filename().string()),
                          csvCell(when[3]), csvCell(when[4])});
            if (group.indicator)
                cells.push_back(csvCell(indicator));
            text += csvLine(cells);
        }
    }
    return text;
}

bool isSummaryCsv(std::string_view text)
{
    // Every version has written these columns, and later ones add theirs after them.
    return text.substr(0, text.find('\n')).find("seed,best,generations,evaluations,seconds,stopped,file") !=
           std::string_view::npos;
}

}
