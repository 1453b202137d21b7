#pragma once

#include "ui/plots/canvas.h"

namespace evoscope {

/// The frame of a heat map whose rows and columns have names. It zooms, and names as many as there is room for.
class CellGrid {
public:
    using Names = std::function<QString(int)>;

    /// The names of the rows stand left of the cells, and those of the columns below them, all within `room`.
    CellGrid(Canvas& canvas, QRectF room, int rows, const Names& rowName, int columns, const Names& columnName);

    QRectF frame() const { return m_mapping.pixels; }

    /// It may reach beyond the frame.
    QRectF box(int row, int column, int rows = 1, int columns = 1) const;

    /// x is the column.
    std::optional<QPoint> cellAtPointer() const;

private:
    const Canvas& m_canvas;
    int m_rows;
    int m_columns;
    Mapping m_mapping;
};

}
