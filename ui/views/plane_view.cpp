#include "gpu/tasks/replay.h"
#include "ui/plots/plot.h"
#include "ui/views/view.h"

namespace evoscope {
namespace {

/// What the replay visits, with a margin.
Axis inputAxis(const Task& task, const Replay& replay, int input)
{
    Range range;
    for (const Frame& frame : replay.frames)
        range.include(frame.inputs[input]);
    return {QString::fromStdString(task.inputs[input]),
            {range.low - 0.2 * range.width(), range.high + 0.2 * range.width()}};
}

/// One output is a shade from low to high; several are the colour of the largest.
QColor shadeOf(const Theme& theme, const std::vector<float>& outputs)
{
    if (outputs.size() == 1)
        return theme.diverging(0.7 * clip(2.0 * outputs[0] - 1, -1.0, 1.0));
    return mixed(theme.card, theme.seriesColour(largestOf(outputs.data(), int(outputs.size()))), 0.55);
}

void paintPlane(Canvas& canvas)
{
    const auto replay = canvas.scene.replay();
    if (!replay) {
        canvas.message("The first generation is on its way.");
        return;
    }
    const Task& task = *canvas.scene.run->problem.task;
    const Theme& theme = canvas.theme;
    Plot plot(canvas, inputAxis(task, *replay, 0), inputAxis(task, *replay, 1));
    const Mapping mapping = canvas.mapping.value_or(Mapping());
    const QRectF frame = plot.frame();

    const Network network = canvas.scene.network();
    HostPolicy policy(network, 2, task.outputCount());
    std::vector<float> outputs(task.outputCount());
    QImage shades(canvas.isExport ? QSize(192, 128) : QSize(96, 64), QImage::Format_RGB32);
    for (int row = 0; row < shades.height(); ++row) {
        for (int column = 0; column < shades.width(); ++column) {
            const QPointF point =
                mapping.fromPixels(frame.topLeft() + QPointF((column + 0.5) / shades.width() * frame.width(),
                                                             (row + 0.5) / shades.height() * frame.height()));
            const std::array inputs{float(point.x()), float(point.y())};
            policy.reset();
            policy(inputs.data(), outputs.data());
            shades.setPixelColor(column, row, shadeOf(theme, outputs));
        }
    }
    canvas.cells(frame, shades, true);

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
    if (const QPointF now = place(canvas.scene.replayStep(*replay)); canvas.scene.replaySeconds && frame.contains(now))
        canvas.dot(now, 6, theme.text);

    std::vector<LegendEntry> legend;
    for (int output = 0; output < std::max(task.outputCount(), 2); ++output) {
        std::ranges::fill(outputs, 0);
        outputs[output % outputs.size()] = outputs.size() > 1 ? 1 : float(output);
        const QString name = QString::fromStdString(task.outputs[output % outputs.size()]);
        legend.push_back({outputs.size() > 1 ? name : QString("%1 = %2").arg(name).arg(output), shadeOf(theme, outputs),
                          Qt::SolidLine, 8});
    }
    plot.legend(legend);
}

}

ViewKind planeView()
{
    ViewKind kind{"plane", "What it computes",
                  [](const RunData& run) { return run.problem.task && run.problem.task->inputCount() == 2; },
                  paintPlane};
    kind.tabulate = replayGrid;
    return kind;
}

}
