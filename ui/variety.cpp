#include "ui/variety.h"

#include "ui/member_colours.h"
#include "ui/numbers.h"

namespace evoscope {

QStringList measureNames(const RunData& run)
{
    QStringList names;
    if (keeps<Keeps::Elites>(run)) {
        for (const Descriptor& descriptor : run.problem.criteria.descriptors)
            names << QString::fromStdString(descriptor.name);
    } else {
        for (const NamedObjective& objective : run.problem.criteria.objectives)
            names << QString::fromStdString(objective.name);
    }
    return names;
}

Facts varietyFacts(const RunData& run, const Variety& variety, int member)
{
    Facts facts;
    if (variety.isBlank())
        return facts;
    if (!variety.freshScores.empty())
        facts.emplace_back("On fresh episodes", formatNumber(variety.freshScores[member]));
    const QStringList names = measureNames(run);
    for (int axis = 0; axis < std::min<int>(variety.axes(), int(names.size())); ++axis) {
        if (variety.fronts.empty() || names[axis].compare(run.scoreName(), Qt::CaseInsensitive) != 0)
            facts.emplace_back(names[axis], formatNumber(variety.measure(member, axis), 4));
    }
    if (!variety.fronts.empty() && variety.fronts[member] != 0)
        facts.emplace_back("Front", variety.fronts[member] < 0 ? "none" : formatNumber(variety.fronts[member] + 1));
    return facts;
}

Facts varietyHeadline(const RunData& run, const Statistics& shown)
{
    const double extent = shown.*extentColumn;
    if (keeps<Keeps::Elites>(run))
        return {{"Coverage", formatPercent(extent, 1)}, {"QD score", formatNumber(shown.*indicatorColumn)}};
    if (keeps<Keeps::Front>(run))
        return {{"On the front", formatNumber(extent)}, {"Hypervolume", formatNumber(shown.*indicatorColumn)}};
    return {};
}

void pointAtMember(Canvas& canvas, const Snapshot& snapshot, int member)
{
    canvas.focusAtPointer = Focus::onMember(snapshot, member);
    canvas.tooltip(memberDescription(canvas.scene, snapshot, member),
                   [&](Canvas& picture) { uiOf(*canvas.scene.run).thumbnail(picture, member); });
}

void drawColourScale(Canvas& canvas, const QString& name, double worst, double best)
{
    const Qt::Alignment toTheLeft = Qt::AlignRight | Qt::AlignVCenter;
    const QPointF corner = canvas.area.topRight() + QPointF(-20, 10);
    const QString low = Canvas::elided(name, canvas.area.width() / 5) + "  " + formatNumber(worst, 3);
    const QString high = formatNumber(best, 3);
    const double width = clip(canvas.area.width() / 8, 24.0, 96.0);
    const QRectF strip(corner.x() - Canvas::widthOf(high) - 6 - width, corner.y() - 4, width, 8);
    canvas.cells(strip, sequentialRamp(canvas.theme, 24), false);
    canvas.text(corner, toTheLeft, high, canvas.theme.muted);
    canvas.text({strip.left() - 6, corner.y()}, toTheLeft, low, canvas.theme.muted);
}

}
