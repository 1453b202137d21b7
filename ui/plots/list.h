#pragma once

#include "ui/plots/canvas.h"

namespace evoscope {

struct ListColumn {
    QString heading;
    std::function<QString(int row)> cell;
    double width = 52; ///< At least.
};

/// Rows that scroll, each with a coloured dot, a name and figures.
struct List {
    int rows = 0;
    ListColumn names;
    std::function<QColor(int row)> colourOf;
    std::vector<ListColumn> columns; ///< A narrow card drops the last.
    std::optional<int> selected;
};

struct ListOutcome {
    std::optional<int> hovered;
    QString extent; ///< Such as "1 to 6 of 14", or "14".
};

/// There must be a row. It leaves room for a caption.
ListOutcome paintList(Canvas& canvas, List list);

}
