#include "ui/member_colours.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"
#include "ui/plots/plot.h"

#include <QBuffer>
#include <QImageReader>

#include <ranges>

namespace evoscope {
namespace {

/// For a task that does not draw itself.
QString valuesOf(const std::vector<std::string>& names, const std::vector<float>& values)
{
    QStringList parts;
    for (std::size_t index = 0; index < names.size(); ++index)
        parts << QString::fromStdString(names[index]) + " = " + formatNumber(std::round(values[index] * 100) / 100, 2);
    return parts.join(", ");
}

/// The champion's episode, or the selected member's, in front of those of the others.
class ReplayPainter {
public:
    ReplayPainter(Canvas& canvas, const Replay& lead)
        : m_canvas(canvas), m_scene(canvas.scene), m_theme(canvas.theme), m_lead(lead),
          m_room(canvas.area.adjusted(12, 4, -12, -36)), m_frame(lead.frames[replayStep(m_scene, lead)])
    {
        if (canvas.isOn(showCrowd))
            std::tie(m_crowd, m_members) = knownCrowdOf(m_scene);
        m_steps = std::max(int(lead.frames.size()), m_crowd ? m_crowd->longestEpisode() : 0);
        m_step =
            m_scene.replaySeconds ? std::min(*m_scene.replaySeconds * lead.stepsPerSecond, m_steps - 1.0) : m_steps - 1;
    }

    void paint()
    {
        if (!m_frame.strokes.empty())
            drawWorld();
        else if (!drawPicture())
            drawRace();
        drawProgress();
        if (m_hovered) {
            m_canvas.focusAtPointer = Focus::onMember(*m_members, *m_hovered);
            m_canvas.tooltip(memberDescription(m_scene, *m_members, *m_hovered));
        }
    }

private:
    std::span<const CrowdFigure> figures() const
    {
        return m_crowd ? std::span(m_crowd->figures) : std::span<const CrowdFigure>();
    }

    /// One whose episode has ended early fades where it is.
    QColor colourOf(const CrowdFigure& figure) const
    {
        constexpr double fadeSeconds = 0.8;
        const double full = clip(4 / std::sqrt(double(figures().size())), 0.28, 0.55);
        const double faded = clip((m_step - (figure.steps - 1)) / m_lead.stepsPerSecond / fadeSeconds, 0.0, 1.0);
        const bool isDimmed = m_scene.focus.group && m_scene.focus.group != m_members->members[figure.member].group;
        const QColor colour = memberColour(m_scene, *m_members, figure.member, m_canvas.isOn(colourByScore));
        return withAlpha(colour, figure.member == m_hovered ? 0.9 : full * (isDimmed ? 0.2 : 1 - 0.75 * faded));
    }

    QLineF lineOf(const Stroke& stroke) const
    {
        return {m_mapping.toPixels(stroke.x1, stroke.y1), m_mapping.toPixels(stroke.x2, stroke.y2)};
    }

    double widthOf(const Stroke& stroke) const
    {
        return std::fmin(std::fmax(stroke.width * m_mapping.pixels.width() / m_mapping.window.width(), 1.0), 1000.0);
    }

    void drawStroke(const Stroke& stroke, double presence, double outline = 0)
    {
        const std::array inks{mixed(m_theme.grid, m_theme.muted, 0.3), m_theme.series[0], m_theme.series[1],
                              m_theme.series[2], m_theme.text};
        const QColor colour = mixed(m_theme.card, inks[std::min(std::size_t(stroke.ink), inks.size() - 1)], presence);
        if (const QLineF line = lineOf(stroke); !line.isNull())
            m_canvas.lines({line}, m_canvas.area, colour, widthOf(stroke) + outline);
        else if (m_canvas.area.contains(line.p1()))
            m_canvas.dot(line.p1(), (widthOf(stroke) + outline) / 2, colour);
    }

    void drawFigures()
    {
        std::vector<std::vector<Stroke>> poses;
        for (const CrowdFigure& figure : figures()) {
            for (const Stroke& stroke : poses.emplace_back(m_crowd->poseAt(figure, m_step))) {
                if (!m_hovered && m_canvas.state.pointer &&
                    distanceTo(lineOf(stroke), *m_canvas.state.pointer) < widthOf(stroke) / 2 + 2)
                    m_hovered = figure.member;
            }
            if (!poses.back().empty())
                m_canvas.targets << lineOf(poses.back().back()).p2();
        }
        std::vector<Capsule> capsules;
        for (std::size_t index = poses.size(); index-- > 0;) {
            const QColor colour = colourOf(figures()[index]);
            for (const Stroke& stroke : poses[index]) // Thinner than the champion, so that each can be seen.
                capsules.push_back({lineOf(stroke), std::max(0.7 * widthOf(stroke), 1.0), colour});
        }
        m_canvas.capsules(capsules);
    }

    void drawWorld()
    {
        m_canvas.mapEvenly(m_room,
                           {m_lead.left, m_lead.bottom, m_lead.right - m_lead.left, m_lead.top - m_lead.bottom});
        m_mapping = m_canvas.mapping.value_or(Mapping());
        std::vector<Stroke> player;
        for (std::size_t index = 0; const Stroke& stroke : m_frame.strokes)
            isBackdrop(m_lead, stroke, index++) ? drawStroke(stroke, 1) : player.push_back(stroke);
        drawFigures();

        // A still picture of one player shows the motion as a trail.
        const int step = replayStep(m_scene, m_lead);
        const int stride = std::max(1, int(m_lead.stepsPerSecond / 6));
        for (int ghost = m_scene.replaySeconds || m_crowd ? 0 : std::min(4, step / stride); ghost > 0; --ghost) {
            for (std::size_t index = 0; const Stroke& stroke : m_lead.frames[step - ghost * stride].strokes) {
                if (!isBackdrop(m_lead, stroke, index++))
                    drawStroke(stroke, 0.4 - 0.07 * ghost);
            }
        }
        for (const Stroke& stroke : m_crowd ? player : std::vector<Stroke>()) {
            if (widthOf(stroke) > 3)
                drawStroke(stroke, 0, 4);
        }
        for (const Stroke& stroke : player)
            drawStroke(stroke, 1);
    }

    /// The latest that a simulator has drawn. Returns false if there is none.
    bool drawPicture()
    {
        const Frame* frame = &m_frame;
        while (frame->picture.empty() && frame != m_lead.frames.data())
            --frame;
        QBuffer png;
        png.setData(reinterpret_cast<const char*>(frame->picture.data()), int(frame->picture.size()));
        QImageReader reader(&png, "png");
        constexpr int longestSide = 4096;
        const QImage picture =
            std::max(reader.size().width(), reader.size().height()) > longestSide ? QImage() : reader.read();
        if (picture.isNull())
            return false;
        QRectF box({}, QSizeF(picture.size()).scaled(m_room.size(), Qt::KeepAspectRatio));
        box.moveCenter(m_room.center());
        m_canvas.painter.setRenderHint(QPainter::SmoothPixmapTransform);
        m_canvas.painter.drawImage(box, picture);
        return true;
    }

    void drawRunner(const Plot& plot, const CrowdFigure& figure)
    {
        const i64 reached =
            std::min(i64(m_step) / m_crowd->stride + (m_step >= figure.steps - 1), std::ssize(figure.totals) - 1);
        QList<QLineF> lines;
        QPointF end = plot.at(0, 0);
        for (i64 key = reached % (reached / 16 + 1); key <= reached; key += reached / 16 + 1) {
            const QPointF next = plot.at(m_crowd->stepOfKeyFrame(figure, key) + 1, figure.totals[key]);
            lines.append({std::exchange(end, next), next});
        }
        m_canvas.lines(lines, plot.frame(), colourOf(figure), 1);
        if (!std::isfinite(end.y()) || !plot.frame().adjusted(-1, -1, 1, 1).contains(end))
            return;
        m_canvas.dot(end, 3.5, colourOf(figure));
        m_canvas.targets.prepend(end);
        if (m_canvas.isNearPointer(end, 6))
            m_hovered = figure.member;
    }

    /// Without a drawing, the players race by their returns.
    void drawRace()
    {
        const Task& task = m_scene.run->problem.as<Task>();
        Range returns{0, 0};
        for (const Frame& frame : m_lead.frames)
            returns.include(frame.total);
        for (const CrowdFigure& figure : figures())
            returns.include(figure.totals.back());
        m_canvas.text(
            {m_room.center().x(), m_room.bottom() - 6}, Qt::AlignCenter,
            Canvas::elided(valuesOf(task.inputs, m_frame.inputs) + " → " + valuesOf(task.outputs, m_frame.outputs),
                           m_room.width(), 13),
            m_theme.text, 13);
        Canvas above = m_canvas.zoomedPart(m_canvas.area.adjusted(0, 0, 0, -54));
        const Plot plot(above, {task.steps == 1 ? "Case" : "Step", {0, double(m_steps)}, false, true},
                        {"Return so far", returns});
        m_canvas.mapping = above.mapping;
        for (const CrowdFigure& figure : figures() | std::views::reverse)
            drawRunner(plot, figure);
        QList<QLineF> lines;
        for (int step = 0; step <= replayStep(m_scene, m_lead); ++step)
            lines.append(
                {lines.empty() ? plot.at(0, 0) : lines.back().p2(), plot.at(step + 1, m_lead.frames[step].total)});
        m_canvas.lines(lines, plot.frame(), m_theme.text, 2.5);
    }

    void drawProgress()
    {
        QStringList parts{"Generation " + formatNumber(double(m_scene.episodeSnapshot()->generation)),
                          "step " + formatNumber(std::floor(m_step) + 1) + " of " +
                              (m_steps == Replay::mostFrames ? "the first " : "") + formatNumber(m_steps),
                          "return " + formatNumber(m_frame.total, 3)};
        const auto playing =
            std::ranges::count_if(figures(), [&](const CrowdFigure& figure) { return figure.steps > m_step; });
        if (m_crowd)
            parts << QString("%1 of %2 still playing").arg(playing).arg(figures().size());
        drawReplayFooter(m_canvas, (m_step + 1) / m_steps, parts, m_members);
    }

    Canvas& m_canvas;
    const Scene& m_scene;
    const Theme& m_theme;
    const Replay& m_lead;
    QRectF m_room;
    const Frame& m_frame;
    std::shared_ptr<const Crowd> m_crowd;
    const Snapshot* m_members = nullptr;
    Mapping m_mapping;
    int m_steps = 0;
    double m_step = 0;
    std::optional<int> m_hovered;
};

void paintReplay(Canvas& canvas)
{
    if (const auto replay = replayOrMessage(canvas))
        ReplayPainter(canvas, *replay).paint();
}

}

void drawReplayFooter(Canvas& canvas, double played, QStringList caption, const Snapshot* members)
{
    const QRectF area = canvas.area;
    const QLineF track(area.bottomLeft() + QPointF(12, -26), area.bottomRight() + QPointF(-12, -26));
    canvas.lines({track}, area, canvas.theme.grid, 2);
    canvas.lines({{track.p1(), track.pointAt(played)}}, area, canvas.theme.muted, 2);
    if (!canvas.isExport)
        caption << "P plays or pauses";
    const QPointF corner = area.bottomRight() - QPointF(12, 12);
    const bool hasKey = members && area.width() > 560;
    canvas.caption(caption, hasKey ? 12 + drawMemberKey(canvas, corner, *members, canvas.isOn(colourByScore)) : 0);
}

ViewKind replayView()
{
    return {.name = "replay",
            .title = "Replay",
            .paint = paintReplay,
            .suits =
                [](const RunData& run) {
                    if (run.problem.as<Task>().body)
                        return false;
                    const bool isSimulator = run.problem.needsCpu;
                    return run.problem.answer ||
                           (run.awaitsTrust && (!isSimulator || run.problem.as<Task>().picturesPerSecond > 0));
                },
            .options = {{showCrowd, always}, {colourByScore}},
            .movesWithReplay = true,
            .isEpisode = true};
}

}
