#include "ui/views/trends.h"

#include "ui/views/view.h"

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

void paintDiversity(Canvas& canvas)
{
    const QString name = canvas.scene.run->diversityName();
    std::vector<Trend> trends;
    for (const RunData* run : canvas.scene.overlay()) {
        if (run->diversityName() == name)
            trends.push_back({&run->history, &Statistics::diversity, lookOf(*run, canvas.theme, run->name)});
    }
    paintTrends(canvas, name, trends);
}

}

ViewKind diversityView()
{
    return {"diversity", "Diversity", paintDiversity,
            [](const RunData& run) { return !run.diversityName().isEmpty(); }};
}

}
