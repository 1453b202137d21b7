#include "ui/numbers.h"
#include "ui/plots/plot.h"
#include "ui/variety.h"

namespace evoscope {
namespace {

const QString acrossFront = "Across";
const QString upFront = "Up";
const QString inParallel = "Parallel coordinates";
const QString showsEarlier = "Earlier fronts";

/// Those of the first front, or else the other feasible ones. Of very many, it is an even spread.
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

class FrontPainter {
public:
    FrontPainter(Canvas& canvas, const Snapshot& snapshot)
        : m_canvas(canvas), m_theme(canvas.theme), m_snapshot(snapshot), m_variety(snapshot.variety),
          m_objectives(canvas.scene.run->problem.criteria.objectives),
          m_front(membersOfFront(m_variety, true, canvas.isOn(inParallel) ? 500 : 4000))
    {
    }

    void paint()
    {
        m_canvas.isOn(inParallel) ? paintLines() : paintScatter();
        if (m_hovered)
            pointAtMember(m_canvas, m_snapshot, *m_hovered);
    }

private:
    bool isBrushed(int member) const
    {
        return std::ranges::all_of(m_canvas.state.brushes, [&](const auto& brush) {
            const double value = brush.first < m_variety.axes() ? m_variety.measure(member, brush.first) : NAN;
            return !(value < brush.second.low || value > brush.second.high);
        });
    }

    Range rangeOf(int objective) const
    {
        Range range;
        for (const int member : m_front)
            range.include(m_variety.measure(member, objective));
        return range;
    }

    QString titleOf(int objective) const
    {
        const NamedObjective& named = m_objectives[objective];
        return QString::fromStdString(named.name) + (named.maximizes ? " (higher is better)" : " (lower is better)");
    }

    /// By how good it is in an objective, whose values have that range.
    QColor colourOf(int member, int objective, const Range& range) const
    {
        const double share = range.width() > 0 ? (m_variety.measure(member, objective) - range.low) / range.width() : 0;
        return m_theme.sequential(m_objectives[objective].maximizes ? share : 1 - share);
    }

    /// In the bottom right corner.
    void drawHint()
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

    void drawBrush(const QRectF& box)
    {
        m_canvas.painter.setPen(withAlpha(m_theme.accent(), 0.6));
        m_canvas.painter.setBrush(withAlpha(m_theme.accent(), 0.1));
        m_canvas.painter.drawRect(box.normalized());
    }

    /// Each is from seven tenths of the way to the one before.
    std::vector<const Variety*> earlierFronts() const
    {
        std::vector<const Variety*> earlier;
        double generation = double(m_snapshot.generation);
        while (m_canvas.isOn(showsEarlier) && earlier.size() < 8 && (generation *= 0.7) >= 1)
            earlier.push_back(&snapshotAt(m_canvas.scene.run->snapshots, i64(generation))->second->variety);
        return earlier;
    }

    void paintScatter()
    {
        const std::array shown{m_canvas.state.choices.at(acrossFront), m_canvas.state.choices.at(upFront)};
        const std::vector<const Variety*> earlier = earlierFronts();
        const auto axisOf = [&](int objective) {
            Range range = rangeOf(objective);
            for (const int member : earlier.empty() ? std::vector<int>() : membersOfFront(*earlier.front(), true, 200))
                range.include(earlier.front()->measure(member, objective));
            const auto isWhole = [&](int member) { return std::fmod(m_variety.measure(member, objective), 1) == 0; };
            return Axis{titleOf(objective), range, false, range.width() > 1 && std::ranges::all_of(m_front, isWhole)};
        };
        Axis x = axisOf(shown[0]);
        x.range = {x.range.low - x.range.width() / 40, x.range.high + x.range.width() / 40};
        const Plot plot(m_canvas, x, axisOf(shown[1]));
        const auto placeOf = [&](const Variety& variety, int member) {
            return plot.at(variety.measure(member, shown[0]), variety.measure(member, shown[1]));
        };
        const auto drawFaintly = [&](const Variety& variety, bool isFirst, double radius, double alpha) {
            for (const int member : membersOfFront(variety, isFirst, 400)) {
                if (plot.frame().contains(placeOf(variety, member)))
                    m_canvas.dot(placeOf(variety, member), radius, withAlpha(m_theme.muted, alpha));
            }
        };
        for (const Variety* variety : earlier)
            drawFaintly(*variety, true, 1.8, 0.2);
        drawFaintly(m_variety, false, 2.5, 0.45);

        int third = 0;
        while (std::ranges::count(shown, third) > 0)
            ++third;
        const Range colours = third < m_variety.axes() ? rangeOf(third) : Range();
        const double radius = m_front.size() > 1000 ? 2 : 3.5;
        for (const int member : m_front) {
            const QPointF place = placeOf(m_variety, member);
            if (!plot.frame().contains(place))
                continue;
            const QColor colour =
                colours.isEmpty() ? m_theme.seriesColour(m_canvas.scene.run->colour) : colourOf(member, third, colours);
            m_canvas.dot(place, radius, isBrushed(member) ? colour : withAlpha(m_theme.muted, 0.2));
            if (isBrushed(member))
                offer(member, place);
        }
        for (const std::optional<int> marked : {m_canvas.scene.member(), m_hovered}) {
            if (marked && plot.frame().contains(placeOf(m_variety, *marked)))
                m_canvas.ring(placeOf(m_variety, *marked), radius + 3);
        }
        if (const bool isRising = third < m_variety.axes() && m_objectives[third].maximizes; !colours.isEmpty())
            drawColourScale(m_canvas, QString::fromStdString(m_objectives[third].name),
                            isRising ? colours.low : colours.high, isRising ? colours.high : colours.low);

        const std::map<int, Range>& brushes = m_canvas.state.brushes;
        if (brushes.contains(shown[0]) && brushes.contains(shown[1]))
            drawBrush({plot.clampedAt(brushes.at(shown[0]).low, brushes.at(shown[1]).low),
                       plot.clampedAt(brushes.at(shown[0]).high, brushes.at(shown[1]).high)});
        const Mapping mapping = m_canvas.mapping.value_or(Mapping());
        m_canvas.brushAxes = {{shown[0], m_canvas.area, mapping, Qt::Horizontal},
                              {shown[1], m_canvas.area, mapping, Qt::Vertical}};
        drawHint();
    }

    void paintLines()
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
    }

    /// To the pointer and the keyboard.
    void offer(int member, QPointF place)
    {
        m_canvas.targets.append(place);
        if (m_canvas.isNearerToPointer(place, m_hovered ? std::optional(m_hoveredAt) : std::nullopt)) {
            m_hovered = member;
            m_hoveredAt = place;
        }
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const Snapshot& m_snapshot;
    const Variety& m_variety;
    const std::vector<NamedObjective>& m_objectives;
    std::vector<int> m_front;
    std::optional<int> m_hovered;
    QPointF m_hoveredAt;
};

void paintFront(Canvas& canvas)
{
    const Snapshot* snapshot = canvas.scene.snapshot();
    if (!snapshot || snapshot->variety.fronts.empty())
        canvas.message(beforeFirstGeneration);
    else if (std::ranges::count(snapshot->variety.fronts, 0) == 0)
        canvas.message("No member is feasible yet, with a number for each objective.");
    else
        FrontPainter(canvas, *snapshot).paint();
}

}

ViewKind frontView()
{
    return {.name = "front",
            .title = "Front",
            .paint = paintFront,
            .suits = keeps<Keeps::Front>,
            .options = {{inParallel, [](const RunData& run) { return measureNames(run).size() > 3; }},
                        {.label = showsEarlier,
                         .isOnAtFirst = [](const RunData&) { return true; },
                         .explainsSearch = true}},
            .choices = {{acrossFront, measureNames}, {upFront, measureNames, 1}},
            .optionsMoveAxes = true};
}

}
