#include "gpu/tables/dataset.h"
#include "ui/plots/plot.h"
#include "ui/views/view.h"

namespace evoscope {
namespace {

struct Trend {
    const History* history;
    Column column;
    LegendEntry look;
};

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

void paintDiversity(Canvas& canvas)
{
    const QString& name = canvas.scene.run->diversityName;
    std::vector<Trend> trends;
    for (const RunData* run : canvas.scene.overlay()) {
        if (run->diversityName == name)
            trends.push_back({&run->history, &Statistics::diversity, lookOf(*run, canvas.theme, run->name)});
    }
    paintTrends(canvas, name, trends);
}

void paintComplexity(Canvas& canvas)
{
    const History* history = &canvas.scene.run->history;
    paintTrends(canvas, "Mean of a genome",
                {{history, &Statistics::connections, {"Connections", canvas.theme.series[0]}},
                 {history, &Statistics::neurons, {"Neurons", canvas.theme.series[1]}}});
}

void paintLearning(Canvas& canvas)
{
    const RunData& run = *canvas.scene.run;
    paintTrends(canvas, QString("%1 of the champion").arg(run.dataset()->measureName()),
                {{&run.history, &Statistics::training, {"Training", canvas.theme.series[0]}},
                 {&run.history, &Statistics::validation, {"Validation", canvas.theme.series[1]}}});
}

}

ViewKind learningView()
{
    return {"learning", "Training and validation", [](const RunData& run) { return run.dataset() != nullptr; },
            paintLearning};
}

ViewKind diversityView()
{
    return {"diversity", "Diversity", [](const RunData& run) { return !run.diversityName.isEmpty(); }, paintDiversity};
}

ViewKind complexityView()
{
    return {"complexity", "Complexity", [](const RunData& run) { return run.algorithm == "neat"; }, paintComplexity};
}

}
