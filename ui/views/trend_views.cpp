#include "ui/plots/plot.h"
#include "ui/views/view.h"

namespace evoscope {
namespace {

void paintTrends(Canvas& canvas, const QString& title, const std::vector<std::pair<QString, Column>>& series)
{
    const History& history = canvas.scene.run->history;
    Axis y{title, {0, 0}};
    for (const auto& [label, column] : series)
        y.range.include(history.extremes(column, 0, history.size()).high);

    Plot plot(canvas, progressAxis(canvas), y);
    std::vector<LegendEntry> legend;
    for (const auto& [label, column] : series) {
        legend.push_back({label, canvas.theme.seriesColour(canvas.scene.run->colour + int(legend.size()))});
        plot.curve(history, &Statistics::generation, column, legend.back());
    }
    if (legend.size() > 1)
        plot.legend(legend);
    if (canvas.scene.cursor)
        plot.marker(double(canvas.scene.generation()), canvas.theme.text);
}

}

ViewKind diversityView()
{
    return {
        "diversity", "Diversity", [](const RunData& run) { return !run.diversityName.isEmpty(); },
        [](Canvas& canvas) { paintTrends(canvas, canvas.scene.run->diversityName, {{{}, &Statistics::diversity}}); }};
}

ViewKind complexityView()
{
    return {"complexity", "Complexity", [](const RunData& run) { return run.algorithm == "neat"; },
            [](Canvas& canvas) {
                paintTrends(canvas, "Mean of a genome",
                            {{"Connections", &Statistics::connections}, {"Neurons", &Statistics::neurons}});
            }};
}

}
