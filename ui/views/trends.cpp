#include "ui/views/trends.h"

#include "ui/numbers.h"
#include "ui/variety.h"

namespace evoscope {

void paintTrends(Canvas& canvas, const QString& title, const std::vector<Trend>& trends)
{
    Axis x{"Generation", {1, 2}, false, true};
    Axis y{title, {0, 0}};
    for (const Trend& trend : trends) {
        x.range.include(double(std::max<i64>(trend.history->generations(), 1)));
        y.range.include(trend.history->extremes(trend.column).high);
    }

    Plot plot(canvas, x, y);
    std::vector<LegendEntry> legend;
    for (const Trend& trend : trends)
        plot.curve(*trend.history, &Statistics::generation, trend.column, legend.emplace_back(trend.look));
    if (legend.size() > 1)
        plot.legend(legend);
    if (canvas.scene.cursor)
        plot.marker(double(canvas.scene.generation()), canvas.theme.text);
}

namespace {

/// A curve for each run whose column holds what the front one's does.
void paintForAlikeRuns(Canvas& canvas, const QString& title, Column column)
{
    const RunData& front = *canvas.scene.run;
    std::vector<Trend> trends;
    for (const RunData* run : canvas.scene.overlay()) {
        if (run->diversityName() == front.diversityName() && run->algorithm.keeps == front.algorithm.keeps)
            trends.push_back({&run->history, column, lookOf(*run, canvas.theme, run->name)});
    }
    paintTrends(canvas, title, trends);
}

void paintDiversity(Canvas& canvas)
{
    paintForAlikeRuns(canvas, canvas.scene.run->diversityName(), &Statistics::diversity);
}

/// Such as ", measured from 1.1; 1.1".
QString referenceText(const Scene& scene)
{
    QStringList numbers;
    for (const double number : scene.snapshot() ? scene.snapshot()->variety.reference : std::vector<double>())
        numbers << formatAmount(number);
    return numbers.empty() || numbers.contains("nan") ? "" : ", measured from " + numbers.join("; ");
}

}

ViewKind coverageView()
{
    return {"coverage", "Coverage",
            [](Canvas& canvas) { paintForAlikeRuns(canvas, "Share of the cells that are filled", extentColumn); },
            keeps<Keeps::Elites>};
}

ViewKind qdScoreView()
{
    return {"qd-score", "QD score",
            [](Canvas& canvas) {
                paintForAlikeRuns(canvas, "Sum of the elites" + referenceText(canvas.scene), indicatorColumn);
            },
            keeps<Keeps::Elites>};
}

ViewKind hypervolumeView()
{
    return {"hypervolume", "Hypervolume",
            [](Canvas& canvas) { paintForAlikeRuns(canvas, "Volume" + referenceText(canvas.scene), indicatorColumn); },
            keeps<Keeps::Front>};
}

ViewKind diversityView()
{
    return {"diversity", "Diversity", paintDiversity,
            [](const RunData& run) { return !run.diversityName().isEmpty(); }};
}

}
