#pragma once

#include "ui/plots/canvas.h"

namespace evoscope {

/// Those of the first front, or else the other feasible ones. Of very many, it is an even spread.
std::vector<int> membersOfFront(const Variety& variety, bool isFirst, int most);

/// What the two plots of a front share: its members, their colours, the brushes that filter them, and the pointer.
class FrontPainter {
protected:
    FrontPainter(Canvas& canvas, const Snapshot& snapshot, int mostMembers);

    bool isBrushed(int member) const;

    Range rangeOf(int objective) const;

    QString titleOf(int objective) const;

    /// By how good it is in an objective, whose values have that range.
    QColor colourOf(int member, int objective, const Range& range) const;

    /// In the bottom right corner.
    void drawHint();

    void drawBrush(const QRectF& box);

    /// To the pointer and the keyboard.
    void offer(int member, QPointF place);

    /// After all has been drawn.
    void pointAtHovered();

    Canvas& m_canvas;
    const Theme& m_theme;
    const Snapshot& m_snapshot;
    const Variety& m_variety;
    const std::vector<NamedObjective>& m_objectives;
    std::vector<int> m_front;
    std::optional<int> m_hovered;
    QPointF m_hoveredAt;
};

/// An axis for each objective, and a line for each member.
void paintParallelCoordinates(Canvas& canvas, const Snapshot& snapshot);

}
