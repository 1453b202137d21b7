#include "gpu/bodies/body_replay.h"
#include "ui/bodies/body_ui.h"

#include "ui/numbers.h"

namespace evoscope {
namespace {

constexpr double pixelsPerSecond = 150;

/// A row for each link, which is filled while that link is on the ground.
void drawFootfalls(Canvas& canvas, const Replay& replay, std::vector<int> feet)
{
    const Theme& theme = canvas.theme;
    const std::vector<bodies::Link>& links = bodyOf(*canvas.scene.run)->model.links;
    const auto steps = int(replay.frames.size());
    const double now = bodyStep(canvas.scene, replay, steps);
    const double span =
        std::min(std::max(canvas.area.width() / pixelsPerSecond, 2.0) * replay.stepsPerSecond, double(steps));
    const double first = std::clamp(now - span / 2, 0.0, steps - span);

    feet.resize(std::min(feet.size(), std::size_t(std::max((canvas.area.height() - 40) / 13, 1.0))));
    double labelWidth = 0;
    for (const int link : feet)
        labelWidth = std::max(labelWidth, Canvas::widthOf(QString::fromStdString(links[link].name)) + 1);
    labelWidth = std::min(labelWidth, canvas.area.width() / 3);
    const QRectF frame = canvas.area.adjusted(20 + labelWidth, 8, -52, -32);
    const double rowHeight = frame.height() / double(feet.size());
    const double thickness = std::min(0.62 * rowHeight, 22.0);
    const auto xOf = [&](double step) {
        return frame.left() + std::clamp((step - first) / span, 0.0, 1.0) * frame.width();
    };

    for (int row = 0; const int link : feet) {
        const double y = frame.top() + (row + 0.5) * rowHeight;
        const auto isDown = [&](const Frame& shown) { return touchesGround(shown, link); };
        const auto fill = [&](double from, double to, const QColor& colour) {
            if (xOf(to) > xOf(from))
                canvas.painter.fillRect(QRectF(xOf(from), y - thickness / 2, xOf(to) - xOf(from), thickness), colour);
        };
        fill(0, steps, mixed(theme.card, theme.grid, 0.6));
        for (auto start = replay.frames.begin();
             (start = std::find_if(start, replay.frames.end(), isDown)) != replay.frames.end();) {
            const auto end = std::find_if_not(start, replay.frames.end(), isDown);
            fill(double(start - replay.frames.begin()), double(end - replay.frames.begin()), theme.seriesColour(row));
            start = end;
        }
        canvas.text({frame.left() - 8, y}, Qt::AlignRight | Qt::AlignVCenter,
                    Canvas::elided(QString::fromStdString(links[link].name), labelWidth), theme.text);
        canvas.text({canvas.area.right() - 12, y}, Qt::AlignRight | Qt::AlignVCenter,
                    formatNumber(std::round(100.0 * double(std::ranges::count_if(replay.frames, isDown)) / steps)) +
                        "%",
                    theme.muted);
        ++row;
    }
    for (auto second = int(std::ceil(first / replay.stepsPerSecond));
         second * replay.stepsPerSecond <= first + span && span >= replay.stepsPerSecond / 2; ++second)
        canvas.text({xOf(second * replay.stepsPerSecond), frame.bottom() + 8}, Qt::AlignHCenter | Qt::AlignTop,
                    formatNumber(second) + " s", theme.muted);
    canvas.lines({{xOf(now + 0.5), frame.top(), xOf(now + 0.5), frame.bottom()}}, canvas.area, theme.text, 1.5);
}

void paintGait(Canvas& canvas)
{
    const auto replay = replayOrMessage(canvas);
    if (!replay)
        return;
    const std::vector<int> feet = feetOf(bodyOf(*canvas.scene.run)->model, *replay);
    if (feet.empty())
        canvas.message("Nothing touches the ground in this episode.");
    else
        drawFootfalls(canvas, *replay, feet);
}

}

ViewKind gaitView()
{
    return {.name = "gait",
            .title = "Gait",
            .paint = paintGait,
            .suits =
                [](const RunData& run) {
                    return bodyOf(run) && bodyOf(run)->model.ground() && bodyOf(run)->model.ground()->collides;
                },
            .movesWithReplay = true,
            .isEpisode = true};
}

}
