#include "ui/plots/list.h"

#include "ui/numbers.h"

namespace evoscope {

ListOutcome paintList(Canvas& canvas, List list)
{
    constexpr double rowHeight = 19;
    const Theme& theme = canvas.theme;
    const QRectF body = canvas.area.adjusted(8, rowHeight + 2, -14, -24);
    const int rows = std::clamp(int(body.height() / rowHeight), 1, list.rows);
    const double scrolled = canvas.zoom ? clip(-canvas.zoom->bottom(), 0.0, double(list.rows - rows)) : 0;
    const int first = int(scrolled);
    canvas.mapping = {body, {0, -scrolled - rows, 1, double(rows)}, true};

    double spare = body.width() - 4 - list.names.width;
    std::size_t fitting = 0;
    for (; fitting < list.columns.size() && (fitting == 0 || list.columns[fitting].width <= spare); ++fitting)
        spare -= list.columns[fitting].width;
    list.columns.resize(fitting);
    const double nameWidth = list.names.width + std::min(spare, 160.0);
    const double padding = std::clamp((spare - 160) / double(fitting + 1), 0.0, 50.0);
    const auto drawRow = [&](double y, const QColor& colour, const auto& textOf) {
        canvas.text({body.left() + 20, y}, Qt::AlignLeft | Qt::AlignVCenter,
                    Canvas::elided(textOf(list.names), nameWidth - 16), colour);
        for (double right = body.left() + nameWidth; const ListColumn& column : list.columns)
            canvas.text({right += column.width + padding, y}, Qt::AlignRight | Qt::AlignVCenter,
                        Canvas::elided(textOf(column), column.width + padding - 2), colour);
    };
    drawRow(body.top() - rowHeight / 2, theme.muted, [](const ListColumn& column) { return column.heading; });

    ListOutcome outcome{.extent = formatNumber(list.rows)};
    for (int line = 0; line < rows; ++line) {
        // The selected row holds on to the edge past which it has been scrolled.
        const bool isHeld = list.selected && clip(*list.selected - first, 0, rows - 1) == line;
        const int row = isHeld ? *list.selected : first + line;
        const QRectF box(body.left(), body.top() + line * rowHeight, body.width(), rowHeight);
        if (canvas.state.pointer && box.adjusted(0, 0, 0, -0.01).contains(*canvas.state.pointer))
            outcome.hovered = row;
        if (isHeld || outcome.hovered == row)
            canvas.painter.fillRect(box, isHeld ? withAlpha(list.colourOf(row), 0.25) : theme.window);
        canvas.dot({box.left() + 9, box.center().y()}, 4.5, list.colourOf(row));
        drawRow(box.center().y(), theme.text, [&](const ListColumn& column) { return column.cell(row); });
        canvas.targets << box.center();
    }
    if (rows < list.rows) {
        const double each = rows * rowHeight / list.rows;
        const double x = body.right() + 7;
        canvas.lines({{x, body.top() + first * each, x, body.top() + (first + rows) * each + 1}}, canvas.area,
                     withAlpha(theme.muted, 0.5), 4);
        outcome.extent.prepend(formatNumber(first + 1) + " to " + formatNumber(first + rows) + " of ");
    }
    return outcome;
}

}
