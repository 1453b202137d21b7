#include "ui/networks/network_ui.h"
#include "ui/numbers.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

/// With a margin.
Axis inputAxis(const Task& task, int input, Range range)
{
    return {QString::fromStdString(task.inputs[input]),
            {range.low - 0.1 * range.width(), range.high + 0.1 * range.width()}};
}

/// One output is a shade from low to high; several are the colour of the largest.
QColor shadeOf(const Theme& theme, const std::vector<float>& outputs)
{
    if (outputs.size() == 1)
        return theme.diverging(0.7 * clip(2.0 * outputs[0] - 1, -1.0, 1.0));
    return mixed(theme.card, theme.seriesColour(largestOf(outputs.data(), int(outputs.size()))), 0.55);
}

/// Shades the plot by the network's outputs, and names the shades.
void paintShades(Canvas& canvas, Plot& plot)
{
    const Task& task = canvas.scene.run->problem.as<Task>();
    const Mapping mapping = canvas.mapping.value_or(Mapping());
    const QRectF frame = plot.frame();
    const Network network = networkOf(canvas.scene);
    HostPolicy policy(network, 2, task.outputCount());
    std::vector<float> outputs(task.outputCount());
    QImage shades(canvas.isExport ? QSize(192, 128) : QSize(96, 64), QImage::Format_RGB32);
    for (int row = 0; row < shades.height(); ++row) {
        for (int column = 0; column < shades.width(); ++column) {
            const QPointF point =
                mapping.fromPixels(frame.topLeft() + QPointF((column + 0.5) / shades.width() * frame.width(),
                                                             (row + 0.5) / shades.height() * frame.height()));
            std::array inputs{float(point.x()), float(point.y())};
            if (task.coding)
                inputs = {task.coding->encode(0, inputs[0]), task.coding->encode(1, inputs[1])};
            policy.reset();
            policy(inputs.data(), outputs.data());
            shades.setPixelColor(column, row, shadeOf(canvas.theme, outputs));
        }
    }
    canvas.cells(frame, shades, true);

    const Coding coding = task.coding.value_or(Coding());
    std::vector<LegendEntry> legend;
    for (int output = 0; output < std::max(task.outputCount(), 2); ++output) {
        std::ranges::fill(outputs, 0);
        outputs[output % outputs.size()] = outputs.size() > 1 ? 1 : float(output);
        const QString name = QString::fromStdString(task.outputs[output % outputs.size()]);
        legend.push_back(
            {outputs.size() > 1 ? name : name + " = " + formatNumber(coding.offset + coding.gain * float(output), 3),
             shadeOf(canvas.theme, outputs), Qt::SolidLine, 8});
    }
    plot.legend(legend);
}

void paintRowsOnPlane(Canvas& canvas, const Task& task)
{
    const Dataset& data = *task.data;
    const int rows = std::min(data.rows(), 1000);
    std::array<Range, 2> ranges;
    for (int cell = 0; cell < 2 * rows; ++cell)
        ranges[cell % 2].include(data.values[cell]);
    Plot plot(canvas, inputAxis(task, 0, ranges[0]), inputAxis(task, 1, ranges[1]));
    paintShades(canvas, plot);
    for (int row = 0; row < rows; ++row) {
        const QPointF place = plot.at(data.values[2 * row], data.values[2 * row + 1]);
        const QColor own = data.hasClasses() ? canvas.theme.seriesColour(int(data.labels[row])) : canvas.theme.muted;
        if (std::isfinite(place.x() + place.y()) && plot.frame().contains(place))
            canvas.dot(place, 1.8, mixed(own, canvas.theme.text, 0.25));
    }
}

void paintPlane(Canvas& canvas)
{
    const Task& task = canvas.scene.run->problem.as<Task>();
    const auto replay = replayOf(canvas.scene);
    if (task.data && !networkOf(canvas.scene).isEmpty()) {
        paintRowsOnPlane(canvas, task);
        return;
    }
    if (!replay) {
        canvas.message(beforeFirstGeneration);
        return;
    }
    std::array<Range, 2> visited;
    for (const Frame& frame : replay->frames) {
        visited[0].include(frame.inputs[0]);
        visited[1].include(frame.inputs[1]);
    }
    Plot plot(canvas, inputAxis(task, 0, visited[0]), inputAxis(task, 1, visited[1]));
    paintShades(canvas, plot);

    const Theme& theme = canvas.theme;
    const QRectF frame = plot.frame();
    QList<QLineF> path;
    const auto place = [&](std::size_t step) {
        return plot.at(replay->frames[step].inputs[0], replay->frames[step].inputs[1]);
    };
    for (std::size_t step = 0; step < replay->frames.size(); ++step) {
        if (task.hasFixedEpisodes && frame.contains(place(step)))
            canvas.dot(place(step), 3.5, theme.text);
        else if (!task.hasFixedEpisodes && step > 0)
            path.append({place(step - 1), place(step)});
    }
    canvas.lines(path, frame, theme.text, 1);
    if (const QPointF now = place(replayStep(canvas.scene, *replay)); canvas.scene.replaySeconds && frame.contains(now))
        canvas.dot(now, 6, theme.text);
}

}

ViewKind planeView()
{
    const auto hasTwoInputs = [](const RunData& run) {
        return (datasetOf(run) || run.problem.answer) && run.problem.as<Task>().inputCount() == 2;
    };
    return {.name = "plane",
            .title = "What it computes",
            .paint = paintPlane,
            .suits = hasTwoInputs,
            .movesWithReplay = true};
}

}
