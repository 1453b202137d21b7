#include "ui/views/front_painter.h"

#include "ui/numbers.h"
#include "ui/variety.h"

namespace evoscope {

std::vector<int> membersOfFront(const Variety& variety, bool isFirst, int most)
{
    std::vector<int> members;
    for (int member = 0; member < std::ssize(variety.fronts); ++member) {
        if (isFirst ? variety.fronts[member] == 0 : variety.fronts[member] > 0)
            members.push_back(member);
    }
    const i64 count = std::ssize(members);
    for (int kept = 0; kept < most && count > most; ++kept)
        members[kept] = members[kept * (count - 1) / (most - 1)];
    members.resize(std::min<i64>(count, most));
    return members;
}

FrontPainter::FrontPainter(Canvas& canvas, const Snapshot& snapshot, int mostMembers)
    : m_canvas(canvas), m_theme(canvas.theme), m_snapshot(snapshot), m_variety(snapshot.variety),
      m_objectives(canvas.scene.run->problem.criteria.objectives), m_front(membersOfFront(m_variety, true, mostMembers))
{
}

bool FrontPainter::isBrushed(int member) const
{
    return std::ranges::all_of(m_canvas.state.brushes, [&](const auto& brush) {
        const double value = brush.first < m_variety.axes() ? m_variety.measure(member, brush.first) : NAN;
        return !(value < brush.second.low || value > brush.second.high);
    });
}

Range FrontPainter::rangeOf(int objective) const
{
    Range range;
    for (const int member : m_front)
        range.include(m_variety.measure(member, objective));
    return range;
}

QString FrontPainter::titleOf(int objective) const
{
    const NamedObjective& named = m_objectives[objective];
    return QString::fromStdString(named.name) + (named.maximizes ? " (higher is better)" : " (lower is better)");
}

QColor FrontPainter::colourOf(int member, int objective, const Range& range) const
{
    const double share = range.width() > 0 ? (m_variety.measure(member, objective) - range.low) / range.width() : 0;
    return m_theme.sequential(m_objectives[objective].maximizes ? share : 1 - share);
}

void FrontPainter::drawHint()
{
    int brushed = 0;
    for (int member = 0; member < std::ssize(m_variety.fronts); ++member)
        brushed += m_variety.fronts[member] == 0 && isBrushed(member);
    const QString count =
        formatNumber(brushed) + " of " + formatNumber(double(std::ranges::count(m_variety.fronts, 0)));
    const bool isFiltered = !m_canvas.state.brushes.empty();
    if (m_canvas.area.width() > 600 && (isFiltered || !m_canvas.isExport))
        m_canvas.text(m_canvas.area.bottomRight() - QPointF(20, 14), Qt::AlignRight | Qt::AlignTop,
                      !isFiltered         ? "Drag to filter"
                      : m_canvas.isExport ? count
                                          : count + "; a double click clears",
                      m_theme.muted);
}

void FrontPainter::drawBrush(const QRectF& box)
{
    m_canvas.painter.setPen(withAlpha(m_theme.accent(), 0.6));
    m_canvas.painter.setBrush(withAlpha(m_theme.accent(), 0.1));
    m_canvas.painter.drawRect(box.normalized());
}

void FrontPainter::offer(int member, QPointF place)
{
    m_canvas.targets.append(place);
    if (m_canvas.isNearerToPointer(place, m_hovered ? std::optional(m_hoveredAt) : std::nullopt)) {
        m_hovered = member;
        m_hoveredAt = place;
    }
}

void FrontPainter::pointAtHovered()
{
    if (m_hovered)
        pointAtMember(m_canvas, m_snapshot, *m_hovered);
}

}
