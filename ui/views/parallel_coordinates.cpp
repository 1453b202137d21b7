#include "ui/numbers.h"
#include "ui/views/front_painter.h"

namespace evoscope {
namespace {

class ParallelPainter : FrontPainter {
public:
    ParallelPainter(Canvas& canvas, const Snapshot& snapshot) : FrontPainter(canvas, snapshot, 500) {}

    void paint()
    {
        const int axes = m_variety.axes();
        const double margin = std::min(70.0, m_canvas.area.width() / 6);
        const QRectF frame = m_canvas.area.adjusted(margin, 44, -margin, -38);
        const double pitch = frame.width() / (axes - 1);
        for (int axis = 0; axis < axes; ++axis) {
            const Range range = rangeOf(axis);
            const QRectF column(frame.left() + (axis - 0.5) * pitch, frame.top(), pitch, frame.height());
            const Mapping mapping{column, {-1, range.low, 2, range.width() > 0 ? range.width() : 1}};
            m_canvas.brushAxes.push_back({axis, column.adjusted(0, -44, 0, 38), mapping, Qt::Vertical});
        }
        const auto placeOf = [&](int axis, double value) {
            return m_canvas.brushAxes[axis].mapping.toPixels(0, value);
        };
        const auto lineOf = [&](int member) {
            QList<QLineF> pieces;
            for (int axis = 1; axis < axes; ++axis)
                pieces.append({placeOf(axis - 1, m_variety.measure(member, axis - 1)),
                               placeOf(axis, m_variety.measure(member, axis))});
            return pieces;
        };

        const Range colours = rangeOf(0);
        for (const bool isKept : {false, true}) {
            for (const int member : m_front) {
                if (isBrushed(member) != isKept)
                    continue;
                const QList<QLineF> line = lineOf(member);
                m_canvas.lines(line, m_canvas.area,
                               isKept ? withAlpha(colourOf(member, 0, colours), 0.75) : withAlpha(m_theme.muted, 0.12),
                               1);
                const double along =
                    clip((m_canvas.state.pointer.value_or(QPointF()).x() - frame.left()) / pitch, 0.0, axes - 1.001);
                if (isKept)
                    offer(member, line[int(along)].pointAt(along - int(along)));
            }
        }
        for (int axis = 0; axis < axes; ++axis) {
            const Range range = rangeOf(axis);
            const double x = frame.left() + axis * pitch;
            m_canvas.lines({{x, frame.top(), x, frame.bottom()}}, m_canvas.area, m_theme.muted, 1);
            const QString title = Canvas::widthOf(titleOf(axis)) < std::min(pitch, 2 * margin) - 8
                                      ? titleOf(axis)
                                      : QString::fromStdString(m_objectives[axis].name);
            m_canvas.text({x, frame.top() - 30}, Qt::AlignCenter,
                          Canvas::elided(title, std::min(pitch, 2 * margin) - 8), m_theme.text);
            m_canvas.text({x, frame.top() - 12}, Qt::AlignCenter, formatNumber(range.high, 3), m_theme.muted);
            m_canvas.text({x, frame.bottom() + 12}, Qt::AlignCenter, formatNumber(range.low, 3), m_theme.muted);
            if (const auto brush = m_canvas.state.brushes.find(axis); brush != m_canvas.state.brushes.end())
                drawBrush({placeOf(axis, clip(brush->second.high, range.low, range.high)) - QPointF(8, 0),
                           placeOf(axis, clip(brush->second.low, range.low, range.high)) + QPointF(8, 0)});
        }
        for (const std::optional<int> marked : {m_canvas.scene.member(), m_hovered}) {
            if (marked && m_variety.fronts[*marked] >= 0)
                m_canvas.lines(lineOf(*marked), frame.adjusted(-2, -2, 2, 2), m_theme.text, 2.5);
        }
        drawHint();
        pointAtHovered();
    }
};

}

void paintParallelCoordinates(Canvas& canvas, const Snapshot& snapshot)
{
    ParallelPainter(canvas, snapshot).paint();
}

}
