#include "ui/networks/network_ui.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

void drawStrokes(Canvas& canvas, const Mapping& mapping, const Frame& frame, double presence)
{
    const Theme& theme = canvas.theme;
    const std::array inks{mixed(theme.grid, theme.muted, 0.3), theme.series[0], theme.series[1], theme.series[2],
                          theme.text};
    const double scale = mapping.pixels.width() / mapping.window.width();
    for (const Stroke& stroke : frame.strokes) {
        const QLineF line(mapping.toPixels(stroke.x1, stroke.y1), mapping.toPixels(stroke.x2, stroke.y2));
        const QColor colour = mixed(theme.card, inks[std::min(std::size_t(stroke.ink), inks.size() - 1)], presence);
        const double width = std::clamp(stroke.width * scale, 1.0, 1000.0);
        if (!line.isNull())
            canvas.lines({line}, canvas.area, colour, width);
        else if (canvas.area.contains(line.p1()))
            canvas.dot(line.p1(), width / 2, colour);
    }
}

/// For a task that does not draw itself.
QString valuesOf(const std::vector<std::string>& names, const std::vector<float>& values)
{
    QStringList parts;
    for (std::size_t index = 0; index < names.size(); ++index)
        parts << QString::fromStdString(names[index]) + " = " + formatNumber(std::round(values[index] * 100) / 100, 2);
    return parts.join(",  ");
}

void paintReplay(Canvas& canvas)
{
    const auto replay = replayOf(canvas.scene);
    if (!replay) {
        canvas.message(canvas.scene.run->awaitsTrust ? "A replay runs the task's code. Allow it with Run, or --trust."
                       : networkOf(canvas.scene).isEmpty()    ? beforeFirstGeneration
                       : askForReplay(canvas.scene).isCurrent ? "The task crashed in its replay."
                                                              : "");
        return;
    }
    const Task& task = canvas.scene.run->problem.as<Task>();
    const int step = replayStep(canvas.scene, *replay);
    const Frame& frame = replay->frames[step];
    canvas.mapEvenly(canvas.area.adjusted(12, 4, -12, -36),
                     {replay->left, replay->bottom, replay->right - replay->left, replay->top - replay->bottom});
    const Mapping mapping = canvas.mapping.value_or(Mapping());

    // A still picture shows the motion as a trail.
    const int stride = std::max(1, int(replay->stepsPerSecond / 6));
    for (int ghost = canvas.scene.replaySeconds ? 0 : std::min(4, step / stride); ghost > 0; --ghost)
        drawStrokes(canvas, mapping, replay->frames[step - ghost * stride], 0.4 - 0.07 * ghost);
    drawStrokes(canvas, mapping, frame, 1);
    if (frame.strokes.empty())
        canvas.message(valuesOf(task.inputs, frame.inputs) + "   →   " + valuesOf(task.outputs, frame.outputs));

    const auto steps = double(replay->frames.size());
    const QLineF track(canvas.area.bottomLeft() + QPointF(12, -26), canvas.area.bottomRight() + QPointF(-12, -26));
    canvas.lines({track}, canvas.area, canvas.theme.grid, 2);
    canvas.lines({{track.p1(), track.pointAt((step + 1) / steps)}}, canvas.area, canvas.theme.accent(), 2);
    const QString caption = "Step " + formatNumber(step + 1) + " of " +
                            (steps == Replay::mostFrames ? "the first " : "") + formatNumber(steps) + "  ·  return " +
                            formatNumber(frame.total, 3) + (canvas.isExport ? "" : "  ·  P plays or pauses");
    canvas.text(canvas.area.bottomLeft() + QPointF(12, -12), Qt::AlignLeft | Qt::AlignVCenter,
                Canvas::elided(caption, canvas.area.width() - 24), canvas.theme.muted);
}

}

ViewKind replayView()
{
    return {.name = "replay",
            .title = "Replay",
            .paint = paintReplay,
            .suits = [](const RunData& run) { return run.problem.answer || run.awaitsTrust; },
            .movesWithReplay = true,
            .isEpisode = true};
}

}
