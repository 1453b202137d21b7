#include "ui/numbers.h"
#include "ui/plots/plot.h"
#include "ui/views/view.h"

namespace evoscope {
namespace {

const QString logarithmic = "Logarithmic scale";
const QString smoothly = "Smooth the population's scores";
constexpr std::array otherAxes{Against::Evaluations, Against::Episodes, Against::Steps, Against::Seconds};

Column chosenAxis(const Canvas& canvas)
{
    for (const Against against : otherAxes) {
        if (const ViewOption option = optionFor(against);
            canvas.isOn(option.label) && canvas.scene.run->history.counts(option.axis))
            return option.axis;
    }
    return &Statistics::generation;
}

/// An even scale would flatten all but the first or the last step.
bool wantsLogarithmicScale(const RunData& run)
{
    const double start = run.history.generations() > 0 ? run.history.at(1).median : NAN;
    return run.problem.objective.spansMagnitudes || (start > 0 && run.problem.objective.goal > 200 * start);
}

/// For a logarithmic scale, on which no score is too far out to be shown, but zero has no place.
Range magnitudesOf(const Scene& scene)
{
    const double floor = scene.run->problem.objective.goal.value_or(1e-12);
    Range range = scene.run->history.extremes(&Statistics::median);
    for (const RunData* shown : scene.overlay())
        range.include(shown->history.extremes(&Statistics::best));
    range.include(scene.run->problem.objective.goal.value_or(NAN));
    range.low = range.low == 0 ? floor : range.low;
    return range;
}

Axis scoreAxis(const Canvas& canvas)
{
    if (const Range range = magnitudesOf(canvas.scene);
        canvas.scene.run->problem.objective.spansMagnitudes && canvas.isOn(logarithmic) && range.low > 0)
        return {canvas.scene.run->scoreName(), range, true};
    const RunData& run = *canvas.scene.run;
    std::vector<const History*> histories;
    for (const RunData* shown : canvas.scene.overlay())
        histories.push_back(&shown->history);
    Range range = robustRange(histories, {&Statistics::best});
    const Range spread = robustRange({&run.history}, {&Statistics::median, &Statistics::top5, &Statistics::top95});
    for (const double value : {spread.low, spread.high, run.problem.objective.goal.value_or(NAN)})
        range.include(value);
    return {run.scoreName(), range, canvas.isOn(logarithmic)};
}

/// The means of some dozens of stretches, and the two ends as they are.
History smoothed(const History& history)
{
    const std::span<const Statistics> rows = history.rows();
    const std::size_t width = 3 + rows.size() / 60;
    std::vector<Statistics> means{rows.front()};
    for (std::size_t first = 1; first + width < rows.size(); first += width) {
        Statistics& mean = means.emplace_back();
        for (const NamedColumn& column : statisticsColumns) {
            mean.*column.member = 0;
            for (const Statistics& row : rows.subspan(first, width))
                mean.*column.member += row.*column.member / double(width);
        }
    }
    History result;
    result.append(means);
    result.append(rows.last(1));
    return result;
}

void describeRow(Canvas& canvas, Plot& plot, Column x)
{
    const History& history = canvas.scene.run->history;
    const auto pointer = plot.pointerX();
    if (!pointer)
        return;
    i64 index = std::min(history.find(x, *pointer), history.rowCount() - 1);
    if (index > 0 && *pointer - history.rows()[index - 1].*x < history.rows()[index].*x - *pointer)
        --index;
    const Statistics& row = history.rows()[index];
    plot.marker(row.*x, canvas.theme.muted);
    canvas.focusAtPointer = Focus{.generation = i64(row.generation)};
    canvas.tooltip({"Generation " + formatNumber(row.generation), "Best " + formatNumber(row.best),
                    "Median " + formatNumber(row.median)});
}

void paintFitness(Canvas& canvas)
{
    const RunData& run = *canvas.scene.run;
    const Theme& theme = canvas.theme;
    if (run.history.generations() == 0) {
        canvas.message(beforeFirstGeneration);
        return;
    }
    const Column x = chosenAxis(canvas);
    Plot plot(canvas, progressAxis(canvas, x), scoreAxis(canvas));

    const QColor colour = theme.seriesColour(run.colour);
    std::vector<const RunData*> runs = canvas.scene.overlay();
    std::erase_if(runs,
                  [&](const RunData* shown) { return shown->history.rowCount() > 0 && !shown->history.counts(x); });
    const bool isTested = run.problem.objective.isTested;
    const LegendEntry median{runs.size() > 1 ? "Median of " + run.name
                             : isTested      ? "Training median"
                                             : "Median",
                             mixed(colour, theme.text, 0.45), Qt::SolidLine, 1};
    const LegendEntry inner{"25–75%", withAlpha(colour, 0.24), Qt::SolidLine, 8};
    const LegendEntry outer{"5–95%", withAlpha(colour, 0.12), Qt::SolidLine, 8};
    const History smooth = canvas.isOn(smoothly) ? smoothed(run.history) : History();
    const History& spread = canvas.isOn(smoothly) ? smooth : run.history;
    plot.band(spread, x, &Statistics::top5, &Statistics::top95, outer.colour);
    plot.band(spread, x, &Statistics::top25, &Statistics::top75, withAlpha(colour, 0.14));
    plot.curve(spread, x, &Statistics::median, median);

    for (const auto& change : run.changes) {
        if (change.first > 0 && change.first <= run.history.generations())
            plot.marker(run.history.at(change.first).*x, withAlpha(theme.muted, 0.6));
    }

    std::vector<LegendEntry> legend;
    for (const RunData* shown : runs) {
        legend.push_back(lookOf(*shown, theme, runs.size() > 1 ? shown->name : isTested ? "Best in test" : "Best"));
        plot.curve(shown->history, x, &Statistics::best, legend.back());
    }
    std::rotate(legend.begin(), legend.end() - 1, legend.end()); // The run in front is drawn last, and named first.
    legend.push_back(median);
    if (const auto goal = run.problem.objective.goal) {
        legend.push_back({QString::fromStdString(run.problem.objective.goalTitle), theme.muted, Qt::DashLine, 1});
        plot.level(*goal, legend.back());
    }
    legend.insert(legend.end(), {inner, outer});
    if (!run.changes.empty())
        legend.push_back({"Settings changed", withAlpha(theme.muted, 0.6), Qt::SolidLine, 1});
    plot.legend(legend);

    if (const i64 shown = canvas.scene.generation(); canvas.scene.cursor && shown > 0)
        plot.marker(run.history.at(std::min(shown, run.history.generations())).*x, theme.text);
    describeRow(canvas, plot, x);
}

}

ViewOption optionFor(Against against)
{
    return {.label = QString("Against ") + measureOf(against).name, .axis = measureOf(against).column};
}

ViewKind fitnessView()
{
    std::vector<ViewOption> options{{logarithmic, wantsLogarithmicScale}, {smoothly}};
    std::ranges::transform(otherAxes, std::back_inserter(options), optionFor);
    return {.name = "fitness", .title = "Fitness", .paint = paintFitness, .options = options, .optionsMoveAxes = true};
}

}
