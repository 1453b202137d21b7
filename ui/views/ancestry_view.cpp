#include "ui/numbers.h"
#include "ui/plots/plot.h"
#include "ui/views/view.h"

#include <ranges>

namespace evoscope {
namespace {

class AncestryPainter {
public:
    AncestryPainter(Canvas& canvas, const Snapshot& snapshot)
        : m_canvas(canvas), m_theme(canvas.theme), m_line(snapshot.ancestry),
          m_kinds(canvas.scene.run->algorithm.changes)
    {
    }

    void paint()
    {
        constexpr double listWidth = 300;
        QRectF room = m_canvas.area;
        if (room.width() > 2.4 * listWidth) {
            room.setRight(room.right() - listWidth);
            drawList({room.topRight(), m_canvas.area.bottomRight()});
        }
        const double lanes = room.height() > 260 ? laneHeight * double(m_kinds.size()) + 8 : 0;
        const double indent = lanes > 0 ? 50 : 0;
        Axis x{"Generation", {}, false, true};
        Axis y{m_canvas.scene.run->scoreName() + " of the champion's ancestors"};
        for (const Ancestor& step : m_line) {
            x.range.include(double(step.generation));
            y.range.include(step.score);
        }
        x.range.include(x.range.low + 1);
        Canvas upper = m_canvas.zoomedPart(room.adjusted(indent, 0, 0, -lanes));
        const Plot plot(upper, x, y);
        m_canvas.mapping = upper.mapping;
        drawLine(plot);
        for (std::size_t kind = 0; lanes > 0 && kind < m_kinds.size(); ++kind)
            drawLane(plot, kind, upper.area.bottom() + laneHeight * (double(kind) + 0.5));
        describeStep(plot);
    }

private:
    static constexpr double laneHeight = 20;

    QPointF placeOf(const Plot& plot, const Ancestor& step) const
    {
        return std::isfinite(step.score) ? plot.at(double(step.generation), step.score)
                                         : QPointF(plot.at(double(step.generation), 0).x(), plot.frame().bottom());
    }

    static bool isInView(const Plot& plot, QPointF place)
    {
        return plot.frame().adjusted(-1, -1, 1, 1).contains(place);
    }

    /// The first kind is crossover, which most steps have.
    static bool isNotable(const Ancestor& step)
    {
        return std::ranges::any_of(std::span(step.changes.counts).subspan(1), [](int count) { return count > 0; });
    }

    QString changesOf(const Ancestor& step) const
    {
        QStringList parts;
        for (std::size_t kind = 1; kind <= m_kinds.size(); ++kind) {
            const ChangeName& name = m_kinds[kind % m_kinds.size()];
            if (const int count = step.changes.counts[kind % m_kinds.size()]; count > 0)
                parts << (count == 1 ? name.one : formatNumber(count) + " " + name.many);
        }
        return &step == m_line.data() ? "the first that is known"
               : parts.empty()        ? "small mutations"
                                      : parts.join(", ");
    }

    void drawLine(const Plot& plot)
    {
        const QColor colour = m_theme.seriesColour(m_canvas.scene.run->colour);
        QList<QLineF> lines;
        for (const Ancestor& step : m_line)
            lines.append({lines.empty() ? placeOf(plot, step) : lines.back().p2(), placeOf(plot, step)});
        m_canvas.lines(lines, plot.frame(), colour, 1.5);
        const double radius = clip(plot.frame().width() / double(m_line.size()) / 2.5, 1.2, 4.0);
        for (const Ancestor& step : m_line) {
            if (!isInView(plot, placeOf(plot, step)))
                continue;
            m_canvas.dot(placeOf(plot, step), isNotable(step) ? radius : 0.6 * radius,
                         isNotable(step) ? m_theme.text : colour);
            m_canvas.targets << placeOf(plot, step);
        }
    }

    void drawLane(const Plot& plot, std::size_t kind, double y)
    {
        const QRectF frame = plot.frame();
        m_canvas.text({frame.left() - 8, y}, Qt::AlignRight | Qt::AlignVCenter,
                      Canvas::elided(m_kinds[kind].many, frame.left() - m_canvas.area.left() - 10), m_theme.muted);
        m_canvas.lines({{frame.left(), y, frame.right(), y}}, m_canvas.area, m_theme.grid, 1);
        const auto countOf = [&](const Ancestor& step) { return step.changes.counts[kind]; };
        const double most = countOf(std::ranges::max(m_line, {}, countOf));
        QList<QLineF> ticks;
        for (const Ancestor& step : m_line) {
            const double x = placeOf(plot, step).x();
            if (const double reach = 2 + 5 * countOf(step) / most;
                countOf(step) > 0 && x >= frame.left() - 1 && x <= frame.right() + 1)
                ticks.append({x, y - reach, x, y + reach});
        }
        m_canvas.lines(ticks, m_canvas.area, kind == 0 ? m_theme.muted : m_theme.text, 2);
    }

    /// The latest steps first. Where not all fit, those that changed more than numbers.
    void drawList(QRectF box)
    {
        constexpr double rowHeight = 20;
        const bool isCrowded = double(m_line.size() + 1) * rowHeight > box.height();
        const auto write = [&](const QString& generation, const QString& words, const QColor& colour) {
            m_canvas.text({box.left() + 48, box.top() + 10}, Qt::AlignRight | Qt::AlignVCenter, generation,
                          m_theme.muted);
            m_canvas.text({box.left() + 58, box.top() + 10}, Qt::AlignLeft | Qt::AlignVCenter,
                          Canvas::elided(words, box.width() - 66), colour);
            box.setTop(box.top() + rowHeight);
        };
        write({}, isCrowded ? "The latest larger changes" : "What each step changed", m_theme.muted);
        for (const Ancestor& step : m_line | std::views::reverse) {
            if (box.height() < rowHeight || (isCrowded && !isNotable(step) && &step != m_line.data()))
                continue;
            if (m_canvas.state.pointer &&
                QRectF(box.topLeft(), QSizeF(box.width(), rowHeight)).contains(*m_canvas.state.pointer))
                m_hovered = &step;
            write(formatNumber(double(step.generation)), changesOf(step), m_theme.text);
        }
    }

    void describeStep(const Plot& plot)
    {
        const QPointF pointer = m_canvas.state.pointer.value_or(QPointF(-1e6, 0));
        const auto away = [&](const Ancestor& step) { return std::abs(placeOf(plot, step).x() - pointer.x()); };
        if (const auto nearest = std::ranges::min_element(m_line, {}, away); !m_hovered && away(*nearest) < 16)
            m_hovered = &*nearest;
        if (!m_hovered)
            return;
        if (isInView(plot, placeOf(plot, *m_hovered)))
            m_canvas.ring(placeOf(plot, *m_hovered), 6);
        m_canvas.focusAtPointer = Focus{.generation = m_hovered->generation};
        m_canvas.tooltip({"Generation " + formatNumber(double(m_hovered->generation)) + ": " + changesOf(*m_hovered),
                          m_canvas.scene.run->scoreName() + " " + formatNumber(m_hovered->score), "Click to go there"});
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const std::vector<Ancestor>& m_line;
    const std::vector<ChangeName>& m_kinds;
    const Ancestor* m_hovered = nullptr;
};

void paintAncestry(Canvas& canvas)
{
    const Snapshot* snapshot = canvas.scene.snapshot();
    if (snapshot && !snapshot->ancestry.empty())
        AncestryPainter(canvas, *snapshot).paint();
    else
        canvas.message(snapshot && snapshot->generation > 0 ? "This champion's line was not recorded."
                                                            : beforeFirstGeneration);
}

}

ViewKind ancestryView()
{
    return {"ancestry", "Ancestry", paintAncestry, [](const RunData& run) { return !run.algorithm.changes.empty(); }};
}

}
