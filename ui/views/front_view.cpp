#include "ui/plots/plot.h"
#include "ui/variety.h"
#include "ui/views/front_painter.h"

namespace evoscope {
namespace {

const QString acrossFront = "Across";
const QString upFront = "Up";
const QString inParallel = "Parallel coordinates";
const QString showsEarlier = "Earlier fronts";

class ScatterPainter : FrontPainter {
public:
    ScatterPainter(Canvas& canvas, const Snapshot& snapshot) : FrontPainter(canvas, snapshot, 4000) {}

    void paint()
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
        pointAtHovered();
    }

private:
    /// Each is from seven tenths of the way to the one before.
    std::vector<const Variety*> earlierFronts() const
    {
        std::vector<const Variety*> earlier;
        double generation = double(m_snapshot.generation);
        while (m_canvas.isOn(showsEarlier) && earlier.size() < 8 && (generation *= 0.7) >= 1)
            earlier.push_back(&snapshotAt(m_canvas.scene.run->snapshots, i64(generation))->second->variety);
        return earlier;
    }
};

void paintFront(Canvas& canvas)
{
    const Snapshot* snapshot = canvas.scene.snapshot();
    if (!snapshot || snapshot->variety.fronts.empty())
        canvas.message(beforeFirstGeneration);
    else if (std::ranges::count(snapshot->variety.fronts, 0) == 0)
        canvas.message("No member is feasible yet, with a number for each objective.");
    else if (canvas.isOn(inParallel))
        paintParallelCoordinates(canvas, *snapshot);
    else
        ScatterPainter(canvas, *snapshot).paint();
}

}

ViewKind frontView()
{
    return {.name = "front",
            .title = "Front",
            .paint = paintFront,
            .suits = keeps<Keeps::Front>,
            .options = {{inParallel, [](const RunData& run) { return measureNames(run).size() > 3; }},
                        {.label = showsEarlier, .isOnAtFirst = always, .explainsSearch = true}},
            .choices = {{acrossFront, measureNames}, {upFront, measureNames, 1}},
            .optionsMoveAxes = true};
}

}
