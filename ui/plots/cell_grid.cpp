#include "ui/plots/cell_grid.h"

namespace evoscope {
namespace {

double widestName(int count, const CellGrid::Names& nameOf)
{
    double widest = Canvas::widthOf(nameOf(count - 1));
    for (int index = 0; index < std::min(count, 100); ++index)
        widest = std::max(widest, Canvas::widthOf(nameOf(index)));
    return widest + 1;
}

}

CellGrid::CellGrid(Canvas& canvas, QRectF room, int rows, const Names& rowName, int columns, const Names& columnName)
    : m_canvas(canvas), m_rows(rows), m_columns(columns)
{
    const double nameWidth = std::min(widestName(rows, rowName), room.width() / 3);
    canvas.mapping =
        m_mapping = {room.adjusted(nameWidth + 8, 0, 0, -20), canvas.zoom.value_or(QRectF(0, 0, columns, rows))};
    const QSizeF cell = box(0, 0).size();
    const auto strideFor = [](double needed, double each) { return int(std::ceil(clip(needed / each, 1.0, 1e6))); };
    for (int row = 0; row < rows; row += strideFor(14, cell.height())) {
        if (const double y = box(row, 0).center().y(); y > frame().top() && y < frame().bottom())
            canvas.text({frame().left() - 6, y}, Qt::AlignRight | Qt::AlignVCenter,
                        Canvas::elided(rowName(row), nameWidth), canvas.theme.text);
    }
    const int stride = strideFor(std::min(widestName(columns, columnName), 40.0) + 6, cell.width());
    for (int column = 0; column < columns; column += stride) {
        if (const double x = box(0, column).center().x(); x > frame().left() && x < frame().right())
            canvas.text({x, frame().bottom() + 11}, Qt::AlignCenter,
                        Canvas::elided(columnName(column), stride * cell.width() - 4), canvas.theme.text);
    }
}

QRectF CellGrid::box(int row, int column, int rows, int columns) const
{
    return {m_mapping.toPixels(column, m_rows - row), m_mapping.toPixels(column + columns, m_rows - row - rows)};
}

std::optional<QPoint> CellGrid::cellAtPointer() const
{
    const std::optional<QPointF>& pointer = m_canvas.state.pointer;
    if (!pointer || !(frame() & box(0, 0, m_rows, m_columns)).contains(*pointer))
        return std::nullopt;
    const QPointF place = m_mapping.fromPixels(*pointer);
    return QPoint(std::clamp(int(place.x()), 0, m_columns - 1), std::clamp(int(m_rows - place.y()), 0, m_rows - 1));
}

}
