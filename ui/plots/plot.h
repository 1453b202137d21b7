#pragma once

#include "ui/plots/canvas.h"

namespace evoscope {

struct Axis {
    QString title;
    Range range;
    bool isLogarithmic = false;
    bool isWhole = false;        ///< Ticks fall on whole numbers only.
    bool holdsExponents = false; ///< Places along it are logarithms, and its ticks name the values themselves.
    std::function<QString(double)> nameOf; ///< Of a tick, if it is not its number.
    bool isPadded = true;                  ///< Upwards, the frame reaches a little beyond the range.
    bool isSquare = false;                 ///< Across, it makes the frame a square in the middle of its room.
};

struct LegendEntry {
    QString label;
    QColor colour;
    Qt::PenStyle style = Qt::SolidLine;
    double width = 2;
};

/// Axes with a grid, and the means to draw on them. Its margins do not depend on the data.
class Plot {
public:
    Plot(Canvas& canvas, const Axis& x, const Axis& y);

    QRectF frame() const { return m_mapping.pixels; }
    QPointF at(double x, double y) const;
    QPointF clampedAt(double x, double y) const;
    double xAt(double pixel) const { return m_mapping.fromPixels({pixel, 0}).x(); }

    /// The x under the pointer, if that is within the frame.
    std::optional<double> pointerX() const;

    /// Values that are not finite leave a gap, with a mark on the axis; a lone value is a dot.
    void curve(const History& history, Column x, Column y, const LegendEntry& look);
    void band(const History& history, Column x, Column first, Column second, const QColor& colour);
    void level(double y, const LegendEntry& look);
    void marker(double x, const QColor& colour);
    void legend(const std::vector<LegendEntry>& entries);

private:
    /// Calls `visit(x, first, last)` for the rows that are in view: one by one, or else those of each `step` pixels.
    void sweep(const History& history, Column x, double step, const std::function<void(double, i64, i64)>& visit) const;
    void drawAxes(const Axis& x, const Axis& y);

    Canvas& m_canvas;
    bool m_isLogarithmic;
    Mapping m_mapping;
    double m_titleWidth = 0;
};

/// A run keeps one colour everywhere. Beyond the theme's six, runs are dashed too.
LegendEntry lookOf(const RunData& run, const Theme& theme, const QString& label);

/// From the first row to the last of all the runs that are shown.
Axis progressAxis(const Canvas& canvas, Column column = &Statistics::generation);

/// The range of some columns, without values so far out that they would flatten the rest.
Range robustRange(const std::vector<const History*>& histories, const std::vector<Column>& columns);

}
